package dev.tarn.spark.write;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * One write's table and settings. An option beats the session's setting, which beats the table's
 * property.
 *
 * @param handle the table at the branch that the write goes to
 * @param session the session's settings when the write was planned
 */
public record WriteSettings(
    TableHandle handle, CaseInsensitiveStringMap options, Map<String, String> session) {

  private static final Map<Setting<?>, Setting<?>> PROPERTY_OF_OPTION =
      Map.of(
          WriteOptions.TARGET_FILE_SIZE_BYTES, WriteProperties.TARGET_FILE_SIZE_BYTES,
          WriteOptions.CODEC, WriteProperties.CODEC,
          WriteOptions.COMPRESSION_LEVEL, WriteProperties.COMPRESSION_LEVEL,
          WriteOptions.DISTRIBUTION_MODE, WriteProperties.DISTRIBUTION_MODE,
          WriteOptions.ADVISORY_PARTITION_SIZE, WriteProperties.ADVISORY_PARTITION_SIZE_BYTES);

  /** Reads the active session's settings, so call it on the thread that runs the statement. */
  public static WriteSettings of(TableHandle handle, Map<String, String> options) {
    CaseInsensitiveStringMap anyCase =
        options instanceof CaseInsensitiveStringMap given
            ? given
            : new CaseInsensitiveStringMap(options);
    return new WriteSettings(
        handle.writing(anyCase), anyCase, CollectionConverters.asJava(SQLConf.get().getAllConfs()));
  }

  /** Where and how tasks write data files. It promises no sort order. */
  public WriteTarget target() {
    if (WriteOptions.FORMAT.findIn(options).orElse(WriteProperties.Format.PARQUET)
        != WriteProperties.Format.PARQUET) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot write %s files to %s: Tarn writes only Parquet. Leave out the option write-format."
              .formatted(options.get(WriteOptions.FORMAT.name()), handle.name()));
    }
    TableMetadata table = handle.metadata();
    return WriteTarget.of(table, handle.storage(), spec(table)).withProperties(overrides());
  }

  /** Leaves out the settings, which may hold credentials. */
  @Override
  public String toString() {
    return handle.sqlName();
  }

  private PartitionSpec spec(TableMetadata table) {
    int id = WriteOptions.OUTPUT_SPEC_ID.findIn(options).orElse(table.defaultSpecId());
    return table.specs().stream()
        .filter(spec -> spec.id() == id)
        .findFirst()
        .orElseThrow(
            () ->
                new TarnException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Table %s has no partition spec %d. Leave out the option output-spec-id, or give one of %s."
                        .formatted(
                            handle.name(),
                            id,
                            table.specs().stream().map(PartitionSpec::id).toList())));
  }

  private Map<String, String> overrides() {
    Map<String, String> overrides = new HashMap<>();
    PROPERTY_OF_OPTION.forEach(
        (option, property) ->
            Optional.ofNullable(options.get(option.name()))
                .or(
                    () ->
                        Optional.ofNullable(
                            session.get(WriteOptions.SESSION_PREFIX + option.name())))
                .ifPresent(
                    text -> {
                      option.parse(text);
                      overrides.put(property.name(), text);
                    }));
    return overrides;
  }
}
