package dev.tarn.format.manifest.avro;

import java.util.List;
import org.apache.avro.Schema;

/**
 * A field as its file's writer declared it.
 *
 * @param id the {@code field-id}, or -1 if there is none
 * @param nullBranch which branch of the field's union is null, or -1 if it is required
 * @param schema the type of a value that is not null
 */
public record AvroField(int id, int nullBranch, Schema schema) {

  /** The fields of a record, in the order in which they are stored. */
  public static List<AvroField> of(Schema record) {
    return record.getFields().stream().map(AvroField::of).toList();
  }

  private static AvroField of(Schema.Field field) {
    int id = field.getObjectProp("field-id") instanceof Number number ? number.intValue() : -1;
    return of(id, field.schema());
  }

  private static AvroField of(int id, Schema schema) {
    if (schema.isUnion() && schema.isNullable() && schema.getTypes().size() == 2) {
      int nullBranch = schema.getTypes().get(0).getType() == Schema.Type.NULL ? 0 : 1;
      return new AvroField(id, nullBranch, schema.getTypes().get(1 - nullBranch));
    }
    return new AvroField(id, -1, schema);
  }

  /** The items of this field, which is an array. */
  public AvroField items() {
    return of(-1, schema.getElementType());
  }

  /** Steps to the field's value and says whether there is one. */
  public boolean readPresence(Cursor in) {
    return nullBranch < 0 || in.readLong() != nullBranch;
  }

  /** Steps over a value that is present. */
  public void skipValue(Cursor in) {
    skip(schema, in);
  }

  private static void skip(Schema schema, Cursor in) {
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> in.skip(1);
      case INT, LONG, ENUM -> in.skipLong();
      case FLOAT -> in.skip(Float.BYTES);
      case DOUBLE -> in.skip(Double.BYTES);
      case FIXED -> in.skip(schema.getFixedSize());
      case STRING, BYTES -> in.skip(in.readLength());
      case UNION -> skip(schema.getTypes().get((int) in.readLong()), in);
      case RECORD -> {
        List<Schema.Field> fields = schema.getFields();
        for (int i = 0; i < fields.size(); i++) {
          skip(fields.get(i).schema(), in);
        }
      }
      case ARRAY, MAP -> skipItems(schema, in);
    }
  }

  private static void skipItems(Schema schema, Cursor in) {
    boolean keyed = schema.getType() == Schema.Type.MAP;
    Schema item = keyed ? schema.getValueType() : schema.getElementType();
    for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
      for (int i = 0; i < count; i++) {
        if (keyed) {
          in.skip(in.readLength());
        }
        skip(item, in);
      }
    }
  }
}
