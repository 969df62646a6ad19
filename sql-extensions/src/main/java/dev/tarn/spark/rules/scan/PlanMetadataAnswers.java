package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.MetadataAnswer;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;
import scala.collection.immutable.Seq;

/** Names the columns of an answer from metadata on the driver, where Spark would run a job to. */
final class PlanMetadataAnswers extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof Project project
        && project.child() instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof MetadataAnswer answer) {
      List<Attribute> columns = List.copyOf(Trees.list(relation.output()));
      LocalRelation rows =
          new LocalRelation(Trees.seq(columns), Trees.seq(answer.result()), false, Option.empty());
      return Trees.seq(
          List.of(
              new PlanLater(
                  ConvertToLocalRelation.apply(new Project(project.projectList(), rows)))));
    }
    return Trees.seq(List.of());
  }
}
