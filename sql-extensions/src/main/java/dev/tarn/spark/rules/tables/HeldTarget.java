package dev.tarn.spark.rules.tables;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.CatalogName;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Stands in for a MERGE's target, and keeps Spark from resolving the MERGE until its source's
 * columns are known.
 */
public final class HeldTarget extends LogicalPlan {
  private final CatalogName name;

  public HeldTarget(CatalogName name) {
    this.name = name;
  }

  CatalogName name() {
    return name;
  }

  @Override
  public boolean resolved() {
    return false;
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
  public Object productElement(int index) {
    return name;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof HeldTarget;
  }
}
