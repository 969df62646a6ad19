package dev.tarn.spark.rules.scan;

import static java.util.stream.Collectors.joining;

import dev.tarn.spark.compat.PlanNode;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Holds a scan back until the other sides of its joins are known.
 *
 * <p>The first child is the scan, and the others are copies of exchanges elsewhere in the plan.
 * Adaptive execution runs an exchange once however many copies it has, and starts no stage before
 * the exchanges below it have finished. Then {@link ApplyJoinKeys} replaces this operator with a
 * narrower scan.
 */
public final class AwaitJoinKeysExec extends PlanNode {
  private static final long serialVersionUID = 1;

  /** The scan's column at one position only needs values that a source has at another. */
  record KeyUse(int scanOrdinal, int sourceOrdinal) implements Serializable {}

  private final List<KeyUse> uses;
  private final Seq<SparkPlan> children;

  /** Each use goes with the source in the same place. */
  public AwaitJoinKeysExec(List<KeyUse> uses, Seq<SparkPlan> children) {
    this.uses = uses;
    this.children = children;
  }

  List<KeyUse> uses() {
    return uses;
  }

  BatchScanExec scan() {
    return (BatchScanExec) children.head();
  }

  SparkPlan source(int use) {
    return children.apply(use + 1);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(uses, children);
  }

  @Override
  public Seq<SparkPlan> children() {
    return children;
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
    return new AwaitJoinKeysExec(uses, newChildren);
  }

  @Override
  public Seq<Attribute> output() {
    return children.head().output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return children.head().outputPartitioning();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException(
        "Join keys were planned, but the rule that applies them is off");
  }

  @Override
  public String simpleString(int maxFields) {
    return uses.stream()
        .map(use -> output().apply(use.scanOrdinal).toString())
        .collect(joining(", ", "AwaitJoinKeys [", "]"));
  }
}
