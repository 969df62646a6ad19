package dev.tarn.spark.rules.write;

import dev.tarn.spark.rules.Ahead;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/**
 * Loads a target that has options apart from its statement's reads of the same table. Spark would
 * give them all the options of one, so a write could lose its branch or a read get it.
 */
final class KeepWriteOptions extends NodeRule {
  private final SparkSession session;

  KeepWriteOptions(SparkSession session) {
    this.session = session;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof InsertIntoStatement insert
        && isTargetWithOptions(insert.table())
        && Ahead.apart(session, insert.table()) instanceof SubqueryAlias loaded) {
      return WriteCommands.replacing(node, insert.table(), loaded.child());
    }
    return isTargetWithOptions(node) ? Ahead.apart(session, node) : node;
  }

  private boolean isTargetWithOptions(LogicalPlan table) {
    return table instanceof UnresolvedRelation named
        && named.options().containsKey(UnresolvedRelation.REQUIRED_WRITE_PRIVILEGES())
        && named.options().size() > 1
        && CatalogName.resolveTable(session, named.multipartIdentifier())
            .filter(name -> !name.isSparksOwn())
            .isPresent();
  }
}
