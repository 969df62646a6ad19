package dev.tarn.format.deletes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  private static final List<Type> TYPES =
      List.of(Primitive.INT, Primitive.LONG, Primitive.STRING, new DecimalType(30, 1));

  private static List<Object> randomKey(Random random) {
    Object[] key = {
      random.nextInt(4) - 2,
      (long) random.nextInt(4) << 40,
      "key-é".repeat(random.nextInt(4)),
      BigDecimal.valueOf(random.nextInt(4) * 100 - 200, 1)
    };
    if (random.nextInt(3) == 0) {
      key[random.nextInt(key.length)] = null;
    }
    return Arrays.asList(key);
  }

  private static List<Vector> columns(List<List<Object>> keys) {
    List<Vector> columns = new ArrayList<>();
    for (Type type : TYPES) {
      Vector vector = Vectors.create(type);
      vector.ensureCapacity(keys.size());
      for (int row = 0; row < keys.size(); row++) {
        Vectors.set(type, vector, row, keys.get(row).get(columns.size()));
      }
      columns.add(vector);
    }
    return columns;
  }

  @Test
  void agreesWithAHashSetInWhichNullEqualsNull() {
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      Set<List<Object>> model = new HashSet<>();
      KeyTable table = new KeyTable(TYPES);
      for (int file = random.nextInt(4); file > 0; file--) {
        List<List<Object>> keys =
            Stream.generate(() -> randomKey(random)).limit(random.nextInt(90)).toList();
        KeyTable part = new KeyTable(TYPES);
        part.add(columns(keys), keys.size());
        table.addAll(part);
        model.addAll(keys);
      }
      List<List<Object>> rows = Stream.generate(() -> randomKey(random)).limit(300).toList();
      byte[] keep = new byte[rows.size()];
      table.index().keepAbsent(columns(rows), rows.size(), keep);

      for (int row = 0; row < keep.length; row++) {
        assertThat(keep[row] == 0).as("%s", rows.get(row)).isEqualTo(model.contains(rows.get(row)));
      }
    }
  }
}
