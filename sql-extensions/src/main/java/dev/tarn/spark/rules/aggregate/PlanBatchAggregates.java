package dev.tarn.spark.rules.aggregate;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.types.DecimalType;

/** Replaces each partial aggregate that sits right on a Tarn scan, if batches can compute it. */
public final class PlanBatchAggregates extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return Trees.rewriteUp(plan, PlanBatchAggregates::rewrite);
      }
    };
  }

  private static SparkPlan rewrite(SparkPlan plan) {
    if (plan instanceof ShuffleExchangeExec
        && plan.children().head() instanceof SortAggregateExec sorting
        && sorting.child() instanceof SortExec sort) {
      // Nothing above a shuffle relies on the order that this aggregate would give.
      SparkPlan replaced = replace(sorting, sort.child());
      return plan.mapChildren(child -> replaced);
    }
    return plan instanceof HashAggregateExec
            || (plan instanceof SortAggregateExec sorting
                && sorting.groupingExpressions().isEmpty())
        ? replace((BaseAggregateExec) plan, plan.children().head())
        : plan;
  }

  private static SparkPlan replace(BaseAggregateExec aggregate, SparkPlan source) {
    SparkPlan original = (SparkPlan) aggregate;
    Map<ExprId, Expression> aliases = new HashMap<>();
    SparkPlan input = source;
    if (input instanceof ProjectExec project) {
      for (Object column : Trees.list(project.projectList())) {
        if (column instanceof Alias alias) {
          aliases.put(alias.exprId(), alias.child());
        }
      }
      input = project.child();
    }
    if (!(input instanceof ColumnarToRowExec transition
        && transition.child() instanceof BatchScanExec scan
        && scan.scan() instanceof TarnScan tarn
        && !tarn.request().readsUuids()
        && !tarn.request().grouped()
        && isFirstHalf(aggregate)
        && ReadOptions.inSession(ReadOptions.BATCH_AGGREGATES))) {
      return original;
    }
    List<Expression> keys =
        Trees.list(aggregate.groupingExpressions()).stream()
            .map(key -> inlined(Trees.unaliased(key), aliases))
            .toList();
    List<Expression> functions =
        Trees.list(aggregate.aggregateExpressions()).stream()
            .map(call -> inlined(call.aggregateFunction(), aliases))
            .toList();
    BatchAggregateExec batched =
        new BatchAggregateExec(Trees.seq(keys), Trees.seq(functions), aggregate.output(), scan);
    return batched.isSupported(isSlowInSpark(original) || batched.speedsUpArguments())
        ? batched
        : original;
  }

  /**
   * Computing arguments apart from their aggregate pays only where Spark's own has slow buffers.
   */
  private static boolean isSlowInSpark(SparkPlan aggregate) {
    return aggregate instanceof SortAggregateExec
        || aggregate
            .output()
            .exists(
                column ->
                    column.dataType() instanceof DecimalType
                        && !Operands.fitsLong(column.dataType()));
  }

  private static boolean isFirstHalf(BaseAggregateExec aggregate) {
    List<AggregateExpression> calls = Trees.list(aggregate.aggregateExpressions());
    int bufferCount =
        calls.stream()
            .mapToInt(call -> call.aggregateFunction().aggBufferAttributes().size())
            .sum();
    return !aggregate.isStreaming()
        && aggregate.requiredChildDistributionExpressions().isEmpty()
        && aggregate.output().size() == aggregate.groupingExpressions().size() + bufferCount
        && calls.stream()
            .allMatch(
                call ->
                    call.mode() == Partial$.MODULE$
                        && !call.isDistinct()
                        && call.filter().isEmpty());
  }

  private static Expression inlined(Expression expression, Map<ExprId, Expression> aliases) {
    return Trees.rewriteUp(
        expression,
        part ->
            part instanceof Attribute column ? aliases.getOrDefault(column.exprId(), part) : part);
  }
}
