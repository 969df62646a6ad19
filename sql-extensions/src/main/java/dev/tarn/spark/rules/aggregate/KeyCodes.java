package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.encoding.ByteStrings;
import dev.tarn.parquet.encoding.BytesDictionary;
import dev.tarn.parquet.encoding.LongDictionary;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.LongVector;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one grouping key from 1. NULL is 0. */
abstract class KeyCodes {
  /** Empty if batches cannot group by this. */
  static Optional<KeyCodes> of(Expression key, Operands operands) {
    if (Operands.isText(key.dataType())) {
      return operands.input(key).map(Strings::new);
    }
    return Operands.fitsLong(key.dataType())
        ? operands.input(key).map(Numbers::new)
        : Optional.empty();
  }

  abstract void encode(Rows rows, int[] codes);

  /** How many codes there are, with NULL's. */
  abstract int count();

  abstract long memoryBytes();

  abstract void writeValue(int id, OutputRow out);

  final void write(int code, OutputRow out) {
    if (code == 0) {
      out.putNull();
    } else {
      writeValue(code - 1, out);
    }
  }

  private static final class Numbers extends KeyCodes {
    private final Input input;
    private final LongDictionary values = new LongDictionary();

    Numbers(Input input) {
      this.input = input;
    }

    @Override
    void encode(Rows rows, int[] codes) {
      LongVector column = (LongVector) input.evaluate(rows);
      // What lies under a NULL gets a code too, which then has no rows.
      values.encode(column.values(), 0, rows.count(), codes);
      for (int row = 0; row < rows.count(); row++) {
        codes[row] = column.isNull(row) ? 0 : codes[row] + 1;
      }
    }

    @Override
    int count() {
      return values.size() + 1;
    }

    @Override
    long memoryBytes() {
      return values.memoryBytes();
    }

    @Override
    void writeValue(int id, OutputRow out) {
      out.putLong(values.entries()[id]);
    }
  }

  private static final class Strings extends KeyCodes {
    private final Input input;
    private final BytesDictionary values = new BytesDictionary();
    private @Nullable BytesVector fileDictionary;

    /** For each entry of {@link #fileDictionary}, its code, or 0 until a row uses it. */
    private int[] entryCodes = new int[0];

    Strings(Input input) {
      this.input = input;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    void encode(Rows rows, int[] codes) {
      BytesVector column = (BytesVector) input.evaluate(rows);
      if (column.dictionary() == null) {
        for (int row = 0; row < rows.count(); row++) {
          codes[row] = column.isNull(row) ? 0 : codeOf(column, row);
        }
        return;
      }
      if (column.dictionary() != fileDictionary) {
        fileDictionary = column.dictionary();
        entryCodes = new int[column.dictionarySize()];
      }
      int[] ids = column.ids();
      for (int row = 0; row < rows.count(); row++) {
        if (column.isNull(row)) {
          codes[row] = 0;
        } else {
          if (entryCodes[ids[row]] == 0) {
            entryCodes[ids[row]] = codeOf(column, row);
          }
          codes[row] = entryCodes[ids[row]];
        }
      }
    }

    private int codeOf(BytesVector column, int row) {
      return values.idOf(column.data(), column.start(row), column.length(row)) + 1;
    }

    @Override
    int count() {
      return values.entries().count() + 1;
    }

    @Override
    long memoryBytes() {
      return values.memoryBytes();
    }

    @Override
    void writeValue(int id, OutputRow out) {
      ByteStrings entries = values.entries();
      out.putString(entries.data(), entries.start(id), entries.length(id));
    }
  }
}
