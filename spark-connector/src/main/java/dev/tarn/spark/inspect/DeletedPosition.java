package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;
import static dev.tarn.format.schema.Primitive.STRING;

import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.Storage;
import dev.tarn.spark.convert.SparkTypes;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A row of the {@code position_deletes} table. */
record DeletedPosition(ContentFile deleteFile, String dataPath, long position) {
  static Stream<DeletedPosition> allIn(Storage storage, ContentFile file) {
    if (file.content() != FileContent.POSITION_DELETES) {
      return Stream.empty();
    }
    return PositionDeletes.read(storage, file).entrySet().stream()
        .flatMap(
            deleted ->
                stream(deleted.getValue())
                    .mapToObj(position -> new DeletedPosition(file, deleted.getKey(), position)));
  }

  static Columns<DeletedPosition> columns(TableMetadata table) {
    Columns<DeletedPosition> columns =
        new Columns<DeletedPosition>()
            .add("file_path", STRING, DeletedPosition::dataPath)
            .add("pos", LONG, DeletedPosition::position)
            // A delete file may hold a copy of the row, but Spark's writers never add one.
            .addInternal("row", SparkTypes.toSpark(table.schema()), row -> null)
            .addStruct("partition", FileColumns.partitionOfFile(table, DeletedPosition::deleteFile))
            .add("spec_id", INT, row -> row.deleteFile.specId())
            .add("delete_file_path", STRING, row -> row.deleteFile.path());
    return table.formatVersion() < 3
        ? columns
        : columns
            .add("content_offset", LONG, row -> row.deleteFile.contentOffset())
            .add("content_size_in_bytes", LONG, row -> row.deleteFile.contentSizeBytes());
  }

  private static LongStream stream(Positions positions) {
    LongStream.Builder all = LongStream.builder();
    positions.forEach(all);
    return all.build();
  }
}
