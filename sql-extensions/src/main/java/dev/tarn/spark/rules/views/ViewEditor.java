package dev.tarn.spark.rules.views;

import dev.tarn.format.catalog.View;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.TableProperties;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.table.SparkView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.SchemaEvolution$;
import org.apache.spark.sql.catalyst.analysis.SchemaTypeEvolution$;
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Carries out one statement on one view. */
record ViewEditor(SparkSession spark, CatalogName target) {

  void create(CreateView statement) {
    Optional<View> existing = views().find(target.name());
    if (existing.isPresent() && statement.allowExisting()) {
      return;
    }
    if (statement.collation().isDefined()
        || statement.viewSchemaMode() instanceof SchemaEvolution$
        || statement.viewSchemaMode() instanceof SchemaTypeEvolution$) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot create view %s: a default collation and schema evolution are not supported. Leave that clause out."
              .formatted(target.name()));
    }
    ViewQuery query = ViewQuery.analyze(spark, target, statement.originalText().get());
    Map<String, String> properties =
        new LinkedHashMap<>(CollectionConverters.asJava(statement.properties()));
    if (statement.comment().isDefined()) {
      properties.put(TableCatalog.PROP_COMMENT, statement.comment().get());
    }
    SparkView.setQueryColumns(properties, query.columnNames());
    Schema schema = named(query.schema(), Trees.list(statement.userSpecifiedColumns()));
    if (existing.isPresent() && statement.replace()) {
      views()
          .replace(
              existing.get(),
              existing
                  .get()
                  .metadata()
                  .withProperties(properties)
                  .redefined(schema, query.version()));
    } else {
      views().create(target.name(), schema, query.version(), properties);
    }
  }

  void redefine(String sql) {
    View view = load();
    ViewQuery query = ViewQuery.analyze(spark, target, sql);
    Map<String, String> properties = new LinkedHashMap<>(view.metadata().properties());
    SparkView.setQueryColumns(properties, query.columnNames());
    views()
        .replace(
            view,
            view.metadata()
                .withProperties(properties)
                .redefined(named(query.schema(), List.of()), query.version()));
  }

  void editProperties(Consumer<Map<String, String>> edit) {
    View view = load();
    Map<String, String> properties = new LinkedHashMap<>(view.metadata().properties());
    edit.accept(properties);
    properties.forEach(TableProperties::check);
    views().replace(view, view.metadata().withProperties(properties));
  }

  void rename(List<String> typed) {
    views()
        .rename(
            load().name(),
            target.catalog().renamed(target.name(), TableName.of(typed.toArray(String[]::new))));
  }

  void drop(boolean ifExists) {
    if (!views().drop(target.name()) && (!ifExists || isTable())) {
      throw notFound();
    }
  }

  /** The query's columns under the names and comments that the statement lists, if it lists any. */
  private Schema named(Schema columns, List<Tuple2<String, Option<String>>> listed) {
    List<Field> fields = new ArrayList<>(columns.fields());
    if (!listed.isEmpty() && listed.size() != fields.size()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "The view %s lists %d columns, but its query gives %d."
              .formatted(target.name(), listed.size(), fields.size()));
    }
    for (int i = 0; i < listed.size(); i++) {
      Option<String> comment = listed.get(i)._2();
      fields.set(
          i,
          fields
              .get(i)
              .withName(listed.get(i)._1())
              .withDoc(comment.isDefined() ? comment.get() : null));
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : fields) {
      if (!names.add(field.name())) {
        throw new TarnException(
            ErrorCode.INVALID_ARGUMENT,
            "The view %s would have two columns named '%s'. Rename one with AS."
                .formatted(target.name(), field.name()));
      }
    }
    return Schema.of(fields);
  }

  private View load() {
    return views().find(target.name()).orElseThrow(this::notFound);
  }

  private TarnException notFound() {
    String message =
        isTable()
            ? "%s is a table, not a view. Use ALTER TABLE or DROP TABLE."
            : "The view %s cannot be found.";
    return new TarnException(ErrorCode.TABLE_NOT_FOUND, message.formatted(target.name()));
  }

  private boolean isTable() {
    return target.catalog().catalog().exists(target.name());
  }

  private Views views() {
    return target.catalog().catalog().views();
  }
}
