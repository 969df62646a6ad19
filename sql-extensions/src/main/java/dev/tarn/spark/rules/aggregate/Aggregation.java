package dev.tarn.spark.rules.aggregate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The groups of some batches, and each function's running result for them. */
final class Aggregation {
  /** About what a group takes in each accumulator, whose arrays grow by doubling. */
  private static final int BYTES_PER_ACCUMULATOR = 48;

  private final Groups groups;
  private final List<Accumulator> accumulators;
  private long[] rowCounts = new long[1];

  private Aggregation(Groups groups, List<Accumulator> accumulators) {
    this.groups = groups;
    this.accumulators = accumulators;
    accumulators.forEach(accumulator -> accumulator.resize(1));
  }

  /** Empty unless batches can compute all these expressions, which are bound to the scan. */
  static Optional<Aggregation> of(
      List<Expression> keys, List<Expression> functions, Operands operands) {
    List<KeyCodes> codes = new ArrayList<>();
    keys.forEach(key -> KeyCodes.of(key, operands).ifPresent(codes::add));
    List<Accumulator> accumulators = new ArrayList<>();
    functions.forEach(call -> Accumulators.of(call, operands).ifPresent(accumulators::add));
    return codes.size() == keys.size() && accumulators.size() == functions.size()
        ? Optional.of(new Aggregation(new Groups(codes), accumulators))
        : Optional.empty();
  }

  void add(ColumnarBatch batch) {
    Rows rows = new Rows(batch);
    int[] groupOfRow = groups.assign(rows);
    if (groups.count() > rowCounts.length) {
      rowCounts = Arrays.copyOf(rowCounts, Math.max(groups.count(), 2 * rowCounts.length));
      accumulators.forEach(accumulator -> accumulator.resize(rowCounts.length));
    }
    if (groupOfRow == null) {
      rowCounts[0] += rows.count();
    } else {
      count(groupOfRow, rows.count(), rowCounts);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.add(rows, groupOfRow);
    }
  }

  long memoryBytes() {
    long perGroup = BYTES_PER_ACCUMULATOR * (accumulators.size() + 1L);
    return groups.memoryBytes()
        + accumulators.stream().mapToLong(Accumulator::extraBytes).sum()
        + perGroup * (groups.count() - 1);
  }

  int groupCount() {
    return groups.count();
  }

  /** The first group from this one that gives a row, or else the {@link #groupCount}. */
  int nextGroupFrom(int group) {
    int next = group;
    while (next < groups.count() && rowCounts[next] == 0 && groups.hasKeys()) {
      next++;
    }
    return next;
  }

  void write(int group, OutputRow out) {
    groups.writeKeys(group, out);
    for (Accumulator accumulator : accumulators) {
      accumulator.write(group, rowCounts[group], out);
    }
  }

  private static void count(int[] groupOfRow, int rowCount, long[] counts) {
    for (int row = 0; row < rowCount; row++) {
      counts[groupOfRow[row]]++;
    }
  }
}
