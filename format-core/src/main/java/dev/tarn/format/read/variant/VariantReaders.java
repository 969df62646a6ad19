package dev.tarn.format.read.variant;

import dev.tarn.parquet.read.Conversion;
import dev.tarn.parquet.read.FieldReader;
import dev.tarn.parquet.read.LeafReader;
import dev.tarn.parquet.read.SchemaNode;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.ParquetDecodingException;

/** Builds the reader of a variant group, which gives a struct of its metadata and its value. */
public final class VariantReaders {
  private VariantReaders() {}

  /** The reader of a group that has a {@code metadata} column. */
  public static FieldReader of(SchemaNode group) {
    FieldReader metadata = binary(group, "metadata");
    if (group.child("typed_value") == null) {
      return FieldReader.struct(group, List.of(metadata, binary(group, "value")));
    }
    Shredded shredded = new Shredded(group);
    VariantBuffer buffer = new VariantBuffer();
    Conversion rebuild =
        new Conversion(
            () -> new StructVector(List.of(new BytesVector(), new BytesVector())),
            (from, to, rowCount) ->
                rebuild(shredded, buffer, (StructVector) from, (StructVector) to, rowCount));
    return FieldReader.struct(group, List.of(metadata, shredded.reader())).converted(rebuild);
  }

  static FieldReader binary(SchemaNode group, String name) {
    SchemaNode column = group.child(name);
    if (column == null || column.type() != Type.BYTE_ARRAY) {
      throw new ParquetDecodingException(
          "the variant %s has no binary column '%s'".formatted(group.path(), name));
    }
    return new LeafReader(column);
  }

  private static void rebuild(
      Shredded shredded, VariantBuffer buffer, StructVector from, StructVector to, int rowCount) {
    BytesVector metadata = (BytesVector) from.field(0);
    Vector parts = from.field(1);
    for (int row = 0; row < rowCount; row++) {
      if (from.isNull(row)) {
        to.setNullWithFields(row);
        continue;
      }
      buffer.start(metadata, row);
      shredded.writeOrNull(parts, row, buffer);
      ((BytesVector) to.field(0))
          .set(row, metadata.data(), metadata.start(row), metadata.length(row));
      buffer.copyTo((BytesVector) to.field(1), row);
    }
  }
}
