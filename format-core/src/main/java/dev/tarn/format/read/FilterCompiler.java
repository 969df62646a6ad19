package dev.tarn.format.read;

import dev.tarn.format.expression.And;
import dev.tarn.format.expression.ColumnComparison;
import dev.tarn.format.expression.Computed;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Leaf;
import dev.tarn.format.expression.Or;
import dev.tarn.format.expression.Predicate;
import dev.tarn.format.expression.Term;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Turns filters into tests on vectors that give SQL's answer. The tests are for one thread. */
final class FilterCompiler {
  /** A large IN is costly to compile, and comes again with every file. */
  private final Map<Leaf, RowTest> leaves = new IdentityHashMap<>();

  private final OrderKeys leftKeys = new OrderKeys();
  private final OrderKeys rightKeys = new OrderKeys();

  /** A test for each set of columns that the parts of an AND read. */
  List<RowTest> conjuncts(Expression filter) {
    if (filter == Constant.TRUE) {
      return List.of();
    }
    Map<Set<Integer>, List<Expression>> byColumns = new LinkedHashMap<>();
    for (Expression part : Expressions.conjuncts(filter)) {
      byColumns.computeIfAbsent(Expressions.fieldIds(part), ids -> new ArrayList<>()).add(part);
    }
    return byColumns.values().stream().map(parts -> combine(parts, true)).toList();
  }

  RowTest compile(Expression filter) {
    if (filter instanceof Leaf leaf) {
      return leaves.computeIfAbsent(leaf, this::compileLeaf);
    } else if (filter instanceof And and) {
      return combine(and.children(), true);
    } else if (filter instanceof Or or) {
      return combine(or.children(), false);
    }
    return new Junction(List.of(), filter == Constant.TRUE);
  }

  private RowTest compileLeaf(Leaf leaf) {
    if (leaf instanceof Computed computed) {
      return new ComputedTest(computed.terms(), computed.condition().compile());
    }
    return leaf instanceof ColumnComparison comparison
        ? new PairTest(comparison, leftKeys, rightKeys)
        : new PredicateTest((Predicate) leaf, leftKeys);
  }

  private RowTest combine(List<Expression> children, boolean all) {
    List<RowTest> tests = new ArrayList<>();
    for (Expression child : children) {
      RowTest test = compile(child);
      // The two ends of a range are tested in one pass.
      RowTest merged =
          all
                  && !tests.isEmpty()
                  && tests.get(tests.size() - 1) instanceof PredicateTest last
                  && test instanceof PredicateTest next
              ? last.mergedWith(next)
              : null;
      if (merged == null) {
        tests.add(test);
      } else {
        tests.set(tests.size() - 1, merged);
      }
    }
    return tests.size() == 1 ? tests.get(0) : new Junction(tests, all);
  }

  private record ComputedTest(List<Term> terms, Computed.Test compiled) implements RowTest {
    @Override
    public void test(Function<Term, Vector> columns, int rowCount, byte[] keep) {
      compiled.test(new Batch(rowCount, terms.stream().map(columns).toList()), keep);
    }
  }

  /** AND if {@code all} is set, and otherwise OR. */
  private static final class Junction implements RowTest {
    private final List<RowTest> children;
    private final boolean all;
    private byte[] childKeeps = new byte[0];

    Junction(List<RowTest> children, boolean all) {
      this.children = children;
      this.all = all;
    }

    @Override
    public List<Term> terms() {
      return children.stream().flatMap(child -> child.terms().stream()).distinct().toList();
    }

    @Override
    public void test(Function<Term, Vector> columns, int rowCount, byte[] keep) {
      if (childKeeps.length < rowCount) {
        childKeeps = new byte[rowCount];
      }
      Arrays.fill(keep, 0, rowCount, (byte) (all ? 1 : 0));
      for (RowTest child : children) {
        child.test(columns, rowCount, childKeeps);
        if (all) {
          and(keep, childKeeps, rowCount);
        } else {
          or(keep, childKeeps, rowCount);
        }
      }
    }

    private static void and(byte[] keep, byte[] other, int rowCount) {
      for (int row = 0; row < rowCount; row++) {
        keep[row] &= other[row];
      }
    }

    private static void or(byte[] keep, byte[] other, int rowCount) {
      for (int row = 0; row < rowCount; row++) {
        keep[row] |= other[row];
      }
    }
  }
}
