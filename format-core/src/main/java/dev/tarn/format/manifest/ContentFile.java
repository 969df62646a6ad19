package dev.tarn.format.manifest;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Term;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.MetadataColumns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file, a delete file or a deletion vector, as a manifest describes it. Make one with {@link
 * #builder}.
 *
 * @param statistics by field id; files that a scan plans carry none
 * @param splitOffsets where row groups start, ascending; empty if unknown
 * @param equalityIds the key columns of an equality delete file
 * @param firstRowId null in a new file, which inherits one when it is committed
 * @param referencedDataFile the one data file that all of these position deletes are for
 * @param contentOffset where a deletion vector starts in its Puffin file
 */
public record ContentFile(
    FileContent content,
    String path,
    FileFormat format,
    int specId,
    PartitionTuple partition,
    long recordCount,
    long sizeBytes,
    Map<Integer, ColumnStatistics> statistics,
    List<Long> splitOffsets,
    List<Integer> equalityIds,
    @Nullable Integer sortOrderId,
    @Nullable Long firstRowId,
    @Nullable String referencedDataFile,
    @Nullable Long contentOffset,
    @Nullable Long contentSizeBytes)
    implements Serializable {

  /** Tells files apart. A path alone does not, since deletion vectors share Puffin files. */
  public record Key(String path, @Nullable Long contentOffset) implements Serializable {}

  public ContentFile {
    statistics = Map.copyOf(statistics);
    splitOffsets = List.copyOf(splitOffsets);
    equalityIds = List.copyOf(equalityIds);
  }

  /** Starts a Parquet file without statistics. */
  public static Builder builder(
      FileContent content, String path, int specId, PartitionTuple partition) {
    return new Builder(content, path, specId, partition);
  }

  public Builder toBuilder() {
    return builder(content, path, specId, partition)
        .format(format)
        .recordCount(recordCount)
        .sizeBytes(sizeBytes)
        .statistics(statistics)
        .splitOffsets(splitOffsets)
        .equalityIds(equalityIds)
        .sortOrderId(sortOrderId)
        .firstRowId(firstRowId)
        .referencedDataFile(referencedDataFile)
        .contentRange(contentOffset, contentSizeBytes);
  }

  public Key key() {
    return new Key(path, contentOffset);
  }

  /** What the file's statistics prove about a term's column. */
  public ColumnBounds bounds(Term term) {
    if (term.fieldId() == MetadataColumns.FILE.id()) {
      return ColumnBounds.exactly(path);
    }
    return statistics
        .getOrDefault(term.fieldId(), ColumnStatistics.UNKNOWN)
        .bounds(term.columnType(), recordCount);
  }

  public ContentFile withoutStatistics() {
    return statistics.isEmpty() ? this : toBuilder().statistics(Map.of()).build();
  }

  public boolean isDeletionVector() {
    return format == FileFormat.PUFFIN;
  }

  /** Names the optional parts of a {@link ContentFile}. */
  public static final class Builder {
    private final FileContent content;
    private final int specId;
    private final PartitionTuple partition;
    private String path;
    private FileFormat format = FileFormat.PARQUET;
    private long recordCount;
    private long sizeBytes;
    private Map<Integer, ColumnStatistics> statistics = Map.of();
    private List<Long> splitOffsets = List.of();
    private List<Integer> equalityIds = List.of();
    private @Nullable Integer sortOrderId;
    private @Nullable Long firstRowId;
    private @Nullable String referencedDataFile;
    private @Nullable Long contentOffset;
    private @Nullable Long contentSizeBytes;

    private Builder(FileContent content, String path, int specId, PartitionTuple partition) {
      this.content = content;
      this.path = path;
      this.specId = specId;
      this.partition = partition;
    }

    public Builder path(String value) {
      path = value;
      return this;
    }

    public Builder format(FileFormat value) {
      format = value;
      return this;
    }

    public Builder recordCount(long value) {
      recordCount = value;
      return this;
    }

    public Builder sizeBytes(long value) {
      sizeBytes = value;
      return this;
    }

    public Builder statistics(Map<Integer, ColumnStatistics> value) {
      statistics = value;
      return this;
    }

    public Builder splitOffsets(List<Long> value) {
      splitOffsets = value;
      return this;
    }

    public Builder equalityIds(List<Integer> value) {
      equalityIds = value;
      return this;
    }

    public Builder sortOrderId(@Nullable Integer value) {
      sortOrderId = value;
      return this;
    }

    public Builder firstRowId(@Nullable Long value) {
      firstRowId = value;
      return this;
    }

    public Builder referencedDataFile(@Nullable String value) {
      referencedDataFile = value;
      return this;
    }

    /** Where a deletion vector lies in its Puffin file. */
    public Builder contentRange(@Nullable Long offset, @Nullable Long lengthBytes) {
      contentOffset = offset;
      contentSizeBytes = lengthBytes;
      return this;
    }

    public ContentFile build() {
      return new ContentFile(
          content,
          path,
          format,
          specId,
          partition,
          recordCount,
          sizeBytes,
          statistics,
          splitOffsets,
          equalityIds,
          sortOrderId,
          firstRowId,
          referencedDataFile,
          contentOffset,
          contentSizeBytes);
    }
  }
}
