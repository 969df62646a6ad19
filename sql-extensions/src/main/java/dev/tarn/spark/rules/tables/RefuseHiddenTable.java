package dev.tarn.spark.rules.tables;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.spark.TarnSessionCatalog;
import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Spark creates Parquet tables and views in its own catalog without asking the one that extends it.
 * Unless the two share a metastore, such a table could take the name of one of Tarn's, and then
 * never be read.
 */
final class RefuseHiddenTable extends NodeRule {
  private final SparkSession spark;

  RefuseHiddenTable(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof CreateTable create) {
      return checked(node, create.name(), create.ignoreIfExists());
    } else if (node instanceof CreateTableAsSelect create) {
      return checked(node, create.name(), create.ignoreIfExists());
    }
    return node instanceof CreateView create
        ? checked(node, create.child(), create.allowExisting())
        : node;
  }

  private LogicalPlan checked(LogicalPlan statement, LogicalPlan target, boolean ifNotExists) {
    Optional<CatalogName> taken =
        Optional.of(target)
            .filter(UnresolvedIdentifier.class::isInstance)
            .flatMap(name -> CatalogName.resolve(spark, ((UnresolvedIdentifier) name).nameParts()))
            .filter(
                name ->
                    name.catalog() instanceof TarnSessionCatalog
                        && name.catalog().catalog().exists(name.name()));
    if (taken.isPresent() && !ifNotExists) {
      throw CatalogErrors.tableExists(taken.get().name());
    }
    return taken.isPresent() ? new JavaCommand("Nothing to create", session -> {}) : statement;
  }
}
