package dev.tarn.spark.compact;

import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.vector.BatchView;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;

/**
 * The form in which rows cross a shuffle: a table's columns, then a key and a slice. Spark only
 * carries the columns, so one whose type it lacks travels as its bytes or its number.
 */
record ShuffledRows(Schema columns) implements Serializable {
  static final String KEY = "key";
  static final String SLICE = "slice";

  Schema withKey() {
    List<Field> fields = new ArrayList<>();
    for (Field column : columns.fields()) {
      fields.add(carried(column).withName("column" + fields.size()));
    }
    fields.add(Field.required(-1, KEY, Primitive.BINARY));
    return Schema.of(fields);
  }

  StructType sparkType() {
    return SparkTypes.toSpark(withKeyAndSlice());
  }

  /** The batches' rows. The source is closed after the last, or when the task ends. */
  Iterator<InternalRow> rowsOf(BatchSource batches) {
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> batches.close());
    BatchView view = new BatchView(withKeyAndSlice(), sparkType());
    return new Iterator<>() {
      private Iterator<InternalRow> rows = Collections.emptyIterator();
      private boolean ended;

      @Override
      public boolean hasNext() {
        if (!rows.hasNext() && !ended) {
          Batch batch = batches.next();
          if (batch == null) {
            ended = true;
            batches.close();
          } else {
            rows = view.show(batch).rowIterator();
          }
        }
        return rows.hasNext();
      }

      @Override
      public InternalRow next() {
        return rows.next();
      }
    };
  }

  private List<Field> withKeyAndSlice() {
    List<Field> fields = new ArrayList<>(withKey().fields());
    fields.add(Field.required(-2, SLICE, Primitive.INT));
    return fields;
  }

  private static Field carried(Field field) {
    Type type = field.type();
    if (!type.fields().isEmpty()) {
      type = type.withFields(type.fields().stream().map(ShuffledRows::carried).toList());
    } else if (type == Primitive.UUID || !SparkTypes.canHold(type)) {
      type = Vectors.create(type) instanceof LongVector ? Primitive.LONG : Primitive.BINARY;
    }
    return Field.of(field.id(), field.name(), type, field.required());
  }
}
