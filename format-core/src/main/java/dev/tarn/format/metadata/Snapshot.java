package dev.tarn.format.metadata;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table's files after one commit.
 *
 * @param sequenceNumber 0 in format version 1
 * @param summary what the commit did, with its kind under {@code operation}; early version 1
 *     writers left it empty
 * @param manifestList null only where an early version 1 writer listed {@code manifests} instead
 * @param firstRowId the first row id that the commit assigned, from format version 3
 * @param addedRows how many row ids it assigned, from format version 3
 */
public record Snapshot(
    long id,
    @Nullable Long parentId,
    long sequenceNumber,
    long timestampMillis,
    Map<String, String> summary,
    @Nullable String manifestList,
    List<String> manifests,
    @Nullable Integer schemaId,
    @Nullable Long firstRowId,
    @Nullable Long addedRows)
    implements Serializable {

  /** The summary's key for the kind of commit: one of the four below. */
  public static final String OPERATION = "operation";

  public static final String APPEND = "append";
  public static final String REPLACE = "replace";
  public static final String OVERWRITE = "overwrite";
  public static final String DELETE = "delete";

  /** In the summary of an append that was published along with other, unrelated appends. */
  public static final String GROUPED = "tarn.grouped-commit";

  public Snapshot {
    summary = Collections.unmodifiableMap(new LinkedHashMap<>(summary));
    manifests = List.copyOf(manifests);
  }

  /**
   * The kind of commit. One that does not say may have done anything, so it counts as an overwrite.
   */
  public String operation() {
    return summary.getOrDefault(OPERATION, OVERWRITE);
  }

  /** The same snapshot, whose summary has these entries too, or in place of its own. */
  public Snapshot annotated(Map<String, String> entries) {
    Map<String, String> all = new LinkedHashMap<>(summary);
    all.putAll(entries);
    return new Snapshot(
        id,
        parentId,
        sequenceNumber,
        timestampMillis,
        all,
        manifestList,
        manifests,
        schemaId,
        firstRowId,
        addedRows);
  }
}
