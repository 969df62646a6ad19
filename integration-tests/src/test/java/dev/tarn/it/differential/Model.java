package dev.tarn.it.differential;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the table should hold. Its column {@code k} is unique, and is never changed. */
record Model(Column schema, List<Map<Integer, @Nullable Object>> rows) {
  static final int ROW_ID = -1;
  static final Column KEY = Column.scalar(0, "k", Kind.LONG);

  static Model random(Dice dice) {
    Stream<Column> others =
        IntStream.range(0, dice.between(2, 6)).mapToObj(n -> Column.random(dice, "c" + n, 0));
    List<Column> columns = Stream.concat(Stream.of(KEY), others).toList();
    return new Model(new Column(ROW_ID, "", Kind.STRUCT, columns), List.of());
  }

  static long keyOf(Map<Integer, ?> row) {
    return (Long) row.get(KEY.id());
  }

  Model withRows(Stream<Map<Integer, @Nullable Object>> changed) {
    return new Model(schema, changed.toList());
  }

  Model adding(List<Map<Integer, @Nullable Object>> added) {
    return withRows(Stream.concat(rows.stream(), added.stream()));
  }

  Model where(Predicate<Map<Integer, ?>> keep) {
    return withRows(rows.stream().filter(keep));
  }

  /** All fields but the key. */
  List<FieldPath> paths() {
    return schema.paths().stream().filter(path -> !path.field().equals(KEY)).toList();
  }

  List<FieldPath> scalars() {
    return schema.paths().stream().filter(path -> path.field().kind().isScalar()).toList();
  }

  /** The rows as sorted text. */
  List<String> text() {
    return rows.stream().map(schema::untyped).sorted().toList();
  }
}
