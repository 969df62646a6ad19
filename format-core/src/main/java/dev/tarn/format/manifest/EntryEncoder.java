package dev.tarn.format.manifest;

import dev.tarn.format.manifest.avro.AvroFileWriter;
import dev.tarn.format.schema.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.io.BinaryEncoder;
import org.jspecify.annotations.Nullable;

/** Writes manifest entries in the layout of {@link ManifestSchemas#entry}. */
record EntryEncoder(int formatVersion, StructType partitionType)
    implements AvroFileWriter.RecordEncoder<ManifestEntry> {
  /** Version 1 requires this field, and nobody reads it. */
  private static final long BLOCK_SIZE_BYTES = 64L << 20;

  private static final List<Function<ColumnStatistics, @Nullable Object>> STATISTICS =
      List.of(
          ColumnStatistics::sizeBytes,
          ColumnStatistics::valueCount,
          ColumnStatistics::nullCount,
          ColumnStatistics::nanCount,
          ColumnStatistics::lowerBound,
          ColumnStatistics::upperBound);

  @Override
  public void encode(ManifestEntry entry, BinaryEncoder out) throws IOException {
    out.writeInt(entry.status().ordinal());
    if (formatVersion == 1) {
      out.writeLong(entry.snapshotId());
    } else {
      writeOptional(entry.snapshotId(), out);
      writeOptional(assigned(entry.dataSequenceNumber()), out);
      writeOptional(assigned(entry.fileSequenceNumber()), out);
      out.writeInt(entry.file().content().ordinal());
    }
    writeFile(entry.file(), out);
  }

  private void writeFile(ContentFile file, BinaryEncoder out) throws IOException {
    out.writeString(file.path());
    out.writeString(file.format().name());
    PartitionCodec.write(partitionType, file.partition(), out);
    out.writeLong(file.recordCount());
    out.writeLong(file.sizeBytes());
    if (formatVersion == 1) {
      out.writeLong(BLOCK_SIZE_BYTES);
    }
    writeStatistics(file.statistics(), out);
    writeOptional(null, out); // key_metadata
    writeNumbers(file.splitOffsets(), out);
    writeOptional(file.sortOrderId(), out);
    if (formatVersion > 1) {
      writeNumbers(file.equalityIds(), out);
      writeOptional(file.referencedDataFile(), out);
    }
    if (formatVersion > 2) {
      writeOptional(file.firstRowId(), out);
      writeOptional(file.contentOffset(), out);
      writeOptional(file.contentSizeBytes(), out);
    }
  }

  private static void writeStatistics(Map<Integer, ColumnStatistics> statistics, BinaryEncoder out)
      throws IOException {
    List<Map.Entry<Integer, ColumnStatistics>> columns = new ArrayList<>(statistics.entrySet());
    columns.sort(Map.Entry.comparingByKey());
    for (Function<ColumnStatistics, @Nullable Object> statistic : STATISTICS) {
      int known = 0;
      for (Map.Entry<Integer, ColumnStatistics> column : columns) {
        known += statistic.apply(column.getValue()) == null ? 0 : 1;
      }
      out.writeIndex(1);
      if (known > 0) {
        out.writeInt(known);
      }
      for (Map.Entry<Integer, ColumnStatistics> column : columns) {
        Object value = statistic.apply(column.getValue());
        if (value != null) {
          out.writeInt(column.getKey());
          writeValue(value, out);
        }
      }
      out.writeInt(0);
    }
  }

  private static void writeNumbers(List<? extends Number> numbers, BinaryEncoder out)
      throws IOException {
    out.writeIndex(numbers.isEmpty() ? 0 : 1);
    if (!numbers.isEmpty()) {
      out.writeInt(numbers.size());
      for (Number number : numbers) {
        out.writeLong(number.longValue());
      }
      out.writeInt(0);
    }
  }

  /** Writes a union of null and a whole number, a boolean, a string or bytes. */
  static void writeOptional(@Nullable Object value, BinaryEncoder out) throws IOException {
    out.writeIndex(value == null ? 0 : 1);
    if (value != null) {
      writeValue(value, out);
    }
  }

  private static void writeValue(Object value, BinaryEncoder out) throws IOException {
    if (value instanceof Number number) {
      out.writeLong(number.longValue());
    } else if (value instanceof byte[] bytes) {
      out.writeBytes(bytes);
    } else if (value instanceof ByteBuffer bytes) {
      out.writeBytes(bytes);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else {
      out.writeString((String) value);
    }
  }

  private static @Nullable Long assigned(long sequenceNumber) {
    return sequenceNumber == ManifestEntry.UNASSIGNED ? null : sequenceNumber;
  }
}
