package dev.tarn.spark.parser;

import dev.tarn.spark.convert.SparkTransforms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.UnresolvedProcedure;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.Call;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A {@code CALL} built as a plan and never as SQL text, so no argument needs escaping. */
final class ProcedureCall {
  private final List<String> procedure;
  private final List<Expression> arguments = new ArrayList<>();

  /** Starts a call about a table whose name begins with its catalog's. */
  ProcedureCall(String name, List<String> table) {
    procedure = List.of(table.get(0), "system", name);
    with("table", SparkTransforms.quote(table));
  }

  /** Adds an argument, which is an expression or the value of a literal. */
  ProcedureCall with(String parameter, Object value) {
    Expression argument = value instanceof Expression given ? given : Literal$.MODULE$.apply(value);
    arguments.add(new NamedArgumentExpression(parameter, argument));
    return this;
  }

  /** Adds the argument that an optional clause gives, if the statement has that clause. */
  <C> ProcedureCall with(String parameter, @Nullable C clause, Function<C, Object> value) {
    return clause == null ? this : with(parameter, value.apply(clause));
  }

  LogicalPlan toPlan() {
    return new Call(
        new UnresolvedProcedure(CollectionConverters.asScala(procedure).toList()),
        CollectionConverters.asScala(arguments).toList(),
        true);
  }
}
