package dev.tarn.spark.rules.views;

import dev.tarn.format.catalog.View;
import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.TarnSessionCatalog;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.table.SparkView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.CurrentNamespace$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.plans.logical.ShowViews;
import org.apache.spark.sql.catalyst.util.StringUtils;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.Seq;

/** SHOW VIEWS, and SHOW CREATE TABLE of a view. */
final class ViewListings {
  private ViewListings() {}

  static Optional<LogicalPlan> showViews(SparkSession spark, ShowViews show) {
    return namespaceOf(spark, show.namespace())
        .flatMap(
            parts ->
                CatalogName.tarnCatalog(spark, parts.get(0))
                    .filter(catalog -> !(catalog instanceof TarnSessionCatalog))
                    .map(
                        catalog -> {
                          List<String> namespace = parts.subList(1, parts.size());
                          String pattern = show.pattern().isDefined() ? show.pattern().get() : "*";
                          List<String> names =
                              catalog.catalog().views().list(namespace).stream()
                                  .map(TableName::name)
                                  .toList();
                          List<Row> rows = new ArrayList<>();
                          Trees.list(StringUtils.filterPattern(Trees.seq(names), pattern))
                              .forEach(
                                  name ->
                                      rows.add(
                                          RowFactory.create(
                                              SparkTransforms.quote(namespace), name, false)));
                          Trees.list(spark.sessionState().catalog().listLocalTempViews(pattern))
                              .forEach(
                                  temporary ->
                                      rows.add(RowFactory.create("", temporary.table(), true)));
                          return relation(show.output(), rows);
                        }));
  }

  static Optional<LogicalPlan> showCreate(CatalogName name, ShowCreateTable show) {
    return name.catalog()
        .catalog()
        .views()
        .find(name.name())
        .map(view -> relation(show.output(), List.of(RowFactory.create(definitionOf(name, view)))));
  }

  private static String definitionOf(CatalogName name, View view) {
    StringJoiner sql = new StringJoiner("\n", "", "\n");
    sql.add(
        "CREATE VIEW "
            + SparkTransforms.quote(name.parts())
            + view.metadata().schema().fields().stream()
                .map(
                    column ->
                        SparkTransforms.quote(List.of(column.name()))
                            + (column.doc() == null ? "" : " COMMENT " + literal(column.doc())))
                .collect(Collectors.joining(", ", " (", ")")));
    Map<String, String> properties = SparkView.shownProperties(view.metadata());
    Optional.ofNullable(properties.remove(TableCatalog.PROP_COMMENT))
        .ifPresent(comment -> sql.add("COMMENT " + literal(comment)));
    if (!properties.isEmpty()) {
      sql.add(
          properties.entrySet().stream()
              .map(entry -> literal(entry.getKey()) + " = " + literal(entry.getValue()))
              .collect(Collectors.joining(", ", "TBLPROPERTIES (", ")")));
    }
    return sql.add("AS " + SparkView.sqlOf(view)).toString();
  }

  private static String literal(String text) {
    return Literal.create(text, DataTypes.StringType).sql();
  }

  /** The catalog's name and then the namespace's levels. */
  private static Optional<List<String>> namespaceOf(SparkSession spark, LogicalPlan namespace) {
    List<String> typed;
    if (namespace instanceof UnresolvedNamespace named) {
      typed = Trees.list(named.multipartIdentifier());
    } else if (namespace instanceof CurrentNamespace$) {
      typed = List.of();
    } else {
      return Optional.empty();
    }
    // Completed as the name of something inside it would be.
    List<String> inside =
        SqlNames.qualify(spark, Stream.concat(typed.stream(), Stream.of("")).toList());
    return Optional.of(inside.subList(0, inside.size() - 1));
  }

  private static LogicalPlan relation(Seq<Attribute> columns, List<Row> rows) {
    return LocalRelation.fromExternalRows(columns, Trees.seq(rows));
  }
}
