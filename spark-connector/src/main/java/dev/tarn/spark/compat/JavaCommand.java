package dev.tarn.spark.compat;

import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A statement without a result that runs Java code on the driver. It runs when executed, never when
 * analyzed or explained.
 */
public final class JavaCommand extends LogicalPlan implements RunnableCommand {
  private final String description;
  private final Consumer<SparkSession> action;

  public JavaCommand(String description, Consumer<SparkSession> action) {
    this.description = description;
    this.action = action;
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    action.accept(spark);
    return Trees.seq(List.of());
  }

  @Override
  public String simpleString(int maxFields) {
    return description;
  }

  @Override
  public Seq<Attribute> output() {
    return Trees.seq(List.of());
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Trees.seq(List.of());
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return this;
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Trees.seq(List.of(TreePattern.COMMAND()));
  }

  /** Scala's name for the initializer of {@link #nodePatterns}, which needs none here. */
  @Override
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  /** Spark copies a plan by passing its product elements to its constructor. */
  @Override
  public Object productElement(int index) {
    return index == 0 ? description : action;
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof JavaCommand;
  }
}
