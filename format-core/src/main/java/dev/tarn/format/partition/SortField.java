package dev.tarn.format.partition;

import java.io.Serializable;

/** One key of a sort order: a transform of the column {@code sourceId}. */
public record SortField(int sourceId, Transform transform, boolean ascending, boolean nullsFirst)
    implements Serializable {}
