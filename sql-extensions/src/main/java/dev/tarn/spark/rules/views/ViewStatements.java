package dev.tarn.spark.rules.views;

import dev.tarn.spark.TarnSessionCatalog;
import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.plans.logical.AlterViewAs;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DropView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RenameTable;
import org.apache.spark.sql.catalyst.plans.logical.SetViewProperties;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;
import org.apache.spark.sql.catalyst.plans.logical.UnsetViewProperties;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Takes over the view statements that name a Tarn catalog, before Spark resolves and refuses them.
 * Reading a view needs no rule.
 */
final class ViewStatements extends NodeRule {
  private final SparkSession spark;

  ViewStatements(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof CreateView create) {
      return command(create, create.child(), view -> view.create(create));
    } else if (node instanceof AlterViewAs alter) {
      return command(alter, alter.child(), view -> view.redefine(alter.originalText()));
    } else if (node instanceof DropView drop) {
      return command(drop, drop.child(), view -> view.drop(drop.ifExists()));
    } else if (node instanceof SetViewProperties set) {
      return command(
          set,
          set.child(),
          view ->
              view.editProperties(
                  properties -> properties.putAll(CollectionConverters.asJava(set.properties()))));
    } else if (node instanceof UnsetViewProperties unset) {
      return command(
          unset,
          unset.child(),
          view ->
              view.editProperties(
                  properties -> Trees.list(unset.propertyKeys()).forEach(properties::remove)));
    } else if (node instanceof RenameTable rename && rename.isView()) {
      return command(rename, rename.child(), view -> view.rename(Trees.list(rename.newName())));
    } else if (node instanceof ShowViews show) {
      return ViewListings.showViews(spark, show).orElse(node);
    } else if (node instanceof ShowCreateTable show) {
      return nameIn(show.child()).flatMap(name -> ViewListings.showCreate(name, show)).orElse(node);
    }
    return node;
  }

  private LogicalPlan command(
      LogicalPlan statement, LogicalPlan target, Consumer<ViewEditor> action) {
    return nameIn(target)
        .<LogicalPlan>map(
            name ->
                new JavaCommand(
                    statement.nodeName() + " " + name.name(),
                    session -> action.accept(new ViewEditor(session, name))))
        .orElse(statement);
  }

  /** The views of {@code spark_catalog} stay Spark's own, even where Tarn extends that catalog. */
  private Optional<CatalogName> nameIn(LogicalPlan target) {
    return resolve(target).filter(name -> !(name.catalog() instanceof TarnSessionCatalog));
  }

  private Optional<CatalogName> resolve(LogicalPlan target) {
    if (target instanceof UnresolvedIdentifier name) {
      return name.allowTemp()
          ? CatalogName.resolveTable(spark, name.nameParts())
          : CatalogName.resolve(spark, name.nameParts());
    } else if (target instanceof UnresolvedView name) {
      return CatalogName.resolveTable(spark, name.multipartIdentifier());
    }
    return target instanceof UnresolvedTableOrView name
        ? CatalogName.resolveTable(spark, name.multipartIdentifier())
        : Optional.empty();
  }
}
