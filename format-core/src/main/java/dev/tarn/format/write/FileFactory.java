package dev.tarn.format.write;

import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.parquet.write.FileLayout;
import dev.tarn.parquet.write.PageWorkspace;
import dev.tarn.parquet.write.WriterOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** What the files of one task share, so that each of them costs next to nothing to start. */
record FileFactory(
    WriteTarget target, FileLayout layout, ColumnMetrics metrics, PageWorkspace workspace)
    implements AutoCloseable {

  /** The rate must lie strictly between 0 and 1. */
  private static final double MIN_FALSE_POSITIVE_RATE = 1e-9;

  static FileFactory of(WriteTarget target) {
    Map<String, String> footer =
        target.content() == FileContent.POSITION_DELETES
            ? Map.of("delete-type", "position")
            : Map.of("iceberg.schema", SchemaJson.toJson(target.schema()));
    Integer level = WriteProperties.COMPRESSION_LEVEL.findIn(target.properties()).orElse(null);
    return new FileFactory(
        target,
        new FileLayout(ParquetSchemas.of(target.schema()), options(target), footer),
        new ColumnMetrics(target),
        new PageWorkspace(codec(target), level));
  }

  @Override
  public void close() {
    workspace.close();
  }

  private static WriterOptions options(WriteTarget target) {
    Map<String, String> properties = target.properties();
    return new WriterOptions(
        WriteProperties.ROW_GROUP_SIZE_BYTES.from(properties),
        WriteProperties.PAGE_SIZE_BYTES.from(properties),
        WriteProperties.PAGE_ROW_LIMIT.from(properties),
        WriteProperties.DICTIONARY_SIZE_BYTES.from(properties),
        WriteProperties.DELTA_ENCODINGS.from(properties),
        bloomFilters(target));
  }

  private static Map<Integer, WriterOptions.Bloom> bloomFilters(WriteTarget target) {
    Map<Integer, Double> rates = ColumnMetrics.byColumn(WriteProperties.BLOOM_FILTER_FPP, target);
    double defaultRate = WriteProperties.BLOOM_FILTER_FPP.from(Map.of());
    int maxBytes = WriteProperties.BLOOM_FILTER_MAX_BYTES.from(target.properties());
    Map<Integer, WriterOptions.Bloom> filters = new HashMap<>();
    ColumnMetrics.byColumn(WriteProperties.BLOOM_FILTER_ENABLED, target)
        .forEach(
            (id, enabled) -> {
              double rate = Math.max(MIN_FALSE_POSITIVE_RATE, rates.getOrDefault(id, defaultRate));
              if (enabled && rate < 1) {
                filters.put(id, new WriterOptions.Bloom(rate, maxBytes));
              }
            });
    return filters;
  }

  private static CompressionCodecName codec(WriteTarget target) {
    WriteProperties.Codec codec = WriteProperties.CODEC.from(target.properties());
    if (target.content() != FileContent.DATA) {
      codec = WriteProperties.DELETE_CODEC.findIn(target.properties()).orElse(codec);
    }
    return switch (codec) {
      case ZSTD -> CompressionCodecName.ZSTD;
      case SNAPPY -> CompressionCodecName.SNAPPY;
      case GZIP -> CompressionCodecName.GZIP;
      // Parquet's older LZ4 is deprecated, since its readers disagree about the framing.
      case LZ4, LZ4_RAW -> CompressionCodecName.LZ4_RAW;
      case UNCOMPRESSED, NONE -> CompressionCodecName.UNCOMPRESSED;
    };
  }
}
