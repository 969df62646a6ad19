package dev.tarn.foreign.delta;

import dev.tarn.format.manifest.ContentFile;
import org.jspecify.annotations.Nullable;

/**
 * A live file of a Delta table.
 *
 * @param data with {@link #UNKNOWN_COUNT} records if the log does not say, and with bounds that may
 *     be wider than its values
 * @param vector its deletion vector, which lies in Delta's own file and not in a Puffin one
 */
public record DeltaFile(ContentFile data, @Nullable ContentFile vector) {
  public static final long UNKNOWN_COUNT = -1;
}
