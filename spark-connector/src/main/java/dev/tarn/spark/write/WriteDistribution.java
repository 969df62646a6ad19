package dev.tarn.spark.write;

import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.SortField;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.source.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.distributions.UnspecifiedDistribution;
import org.apache.spark.sql.connector.expressions.SortOrder;

/**
 * How Spark should shuffle and sort rows for a write. Writers take partitions in any order, so rows
 * are sorted only for a table that has a sort order.
 */
public final class WriteDistribution {
  /** Shuffled rows take about twice the space of the files made from them. */
  private static final int SHUFFLE_BYTES_PER_FILE_BYTE = 2;

  /** A task's files should fit its share of memory, and a large write keep many tasks busy. */
  private static final long MAX_FILE_BYTES_PER_TASK = 128 << 20;

  private final WriteTarget target;
  private final List<SortField> sortFields;
  private final WriteProperties.Distribution mode;
  private final boolean isChosenByUser;

  /** The table's sort order and distribution mode, unless the write's options turn them off. */
  public WriteDistribution(WriteSettings settings) {
    WriteTarget unsorted = settings.target();
    boolean isWanted = WriteOptions.USE_TABLE_DISTRIBUTION.from(settings.options());
    sortFields = isWanted ? settings.handle().metadata().sortOrder().fields() : List.of();
    target =
        sortFields.isEmpty()
            ? unsorted
            : unsorted.withSortOrderId(settings.handle().metadata().defaultSortOrderId());
    Optional<WriteProperties.Distribution> chosen =
        isWanted
            ? WriteProperties.DISTRIBUTION_MODE.findIn(target.properties())
            : Optional.of(WriteProperties.Distribution.NONE);
    isChosenByUser = chosen.isPresent();
    mode =
        chosen.orElse(
            sortFields.isEmpty()
                ? WriteProperties.Distribution.HASH
                : WriteProperties.Distribution.RANGE);
  }

  /** The target of tasks whose rows arrive in {@link #ordering}. */
  public WriteTarget target() {
    return target;
  }

  public Distribution distribution() {
    if (mode == WriteProperties.Distribution.HASH && !target.spec().isUnpartitioned()) {
      return Distributions.clustered(SparkTransforms.toSpark(target.spec(), target.schema()));
    }
    SortOrder[] keys = mode == WriteProperties.Distribution.RANGE ? keys() : new SortOrder[0];
    return keys.length == 0 ? Distributions.unspecified() : Distributions.ordered(keys);
  }

  public SortOrder[] ordering() {
    return sortFields.isEmpty() ? new SortOrder[0] : keys();
  }

  /** The shuffled size at which Spark splits a hot partition; 0 without a shuffle. */
  public long advisoryPartitionBytes() {
    if (!shuffles()) {
      return 0;
    }
    long fileBytes = WriteProperties.TARGET_FILE_SIZE_BYTES.from(target.properties());
    return WriteProperties.ADVISORY_PARTITION_SIZE_BYTES
        .findIn(target.properties())
        .orElse(SHUFFLE_BYTES_PER_FILE_BYTE * Math.min(fileBytes, MAX_FILE_BYTES_PER_TASK));
  }

  public boolean shuffles() {
    return !(distribution() instanceof UnspecifiedDistribution);
  }

  /** Whether the shuffle is there only to give larger files, and nobody asked for it. */
  public boolean isShuffleOptional() {
    return !isChosenByUser && sortFields.isEmpty();
  }

  private SortOrder[] keys() {
    List<SortField> keys = new ArrayList<>();
    for (PartitionField field : target.spec().fields()) {
      boolean leadsSortOrder =
          !sortFields.isEmpty()
              && sortFields.get(0).sourceId() == field.sourceId()
              && sortFields.get(0).transform().equals(field.transform());
      if (!field.isVoid() && !leadsSortOrder) {
        keys.add(new SortField(field.sourceId(), field.transform(), true, true));
      }
    }
    keys.addAll(sortFields);
    return keys.stream()
        .map(key -> SparkTransforms.toSpark(key, target.schema()))
        .toArray(SortOrder[]::new);
  }
}
