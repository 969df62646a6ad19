package dev.tarn.spark.rules.views;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.ViewVersion;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.TypesFromSpark;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.table.SparkView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.VariableReference;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;
import scala.PartialFunction;

/** A view's query once it has been analyzed, and found to mean the same in any later session. */
record ViewQuery(Schema schema, ViewVersion version) {

  static ViewQuery analyze(SparkSession spark, CatalogName view, String sql) {
    QueryExecution query = spark.sql(sql).queryExecution();
    checkFunctions(spark, view, query.logical());
    LogicalPlan plan = query.analyzed();
    TableIdentifier self = SparkView.identifierOf(view.catalog().name(), view.name());
    for (LogicalPlan node :
        Trees.list(
            plan.collectWithSubqueries(
                PartialFunction.<LogicalPlan, LogicalPlan>fromFunction(each -> each)))) {
      if (node instanceof View used && used.isTempView()) {
        throw refused(
            view,
            "it reads the temporary view %s. Make that a table or a permanent view first"
                .formatted(used.desc().identifier().table()));
      }
      if (node.expressions().exists(each -> each.exists(VariableReference.class::isInstance))) {
        throw refused(view, "it reads a variable of this session. Write the value out");
      }
      if (node instanceof View used && used.desc().identifier().equals(self)) {
        throw refused(view, "it would be recursive, since its query reads the view itself");
      }
    }
    String currentCatalog = spark.catalog().currentCatalog();
    String namespace = spark.catalog().currentDatabase();
    // Without a catalog's name in it, the view works under whatever name another session gives this
    // catalog.
    ViewVersion version =
        new ViewVersion(
            0,
            System.currentTimeMillis(),
            0,
            Map.of("engine-name", "spark", "engine-version", spark.version()),
            Map.of(SparkView.DIALECT, sql),
            currentCatalog.equals(view.catalog().name()) ? null : currentCatalog,
            namespace.isEmpty() ? List.of() : SqlNames.parse(namespace));
    StructType columns = plan.schema().asNullable();
    return new ViewQuery(TypesFromSpark.schema(columns), version);
  }

  List<String> columnNames() {
    return schema.fields().stream().map(Field::name).toList();
  }

  /** Only the parsed query still shows which functions it calls by name. */
  private static void checkFunctions(SparkSession spark, CatalogName view, TreeNode<?> node) {
    if (node instanceof UnresolvedFunction call
        && call.nameParts().size() == 1
        && spark
            .sessionState()
            .catalog()
            .isTemporaryFunction(new FunctionIdentifier(call.nameParts().head()))) {
      throw refused(
          view,
          "it calls the temporary function %s. Make that a permanent function first"
              .formatted(call.nameParts().head()));
    }
    List<TreeNode<?>> parts = new ArrayList<>(Trees.list(node.children()));
    if (node instanceof QueryPlan<?> plan) {
      parts.addAll(Trees.list(plan.innerChildren()));
      parts.addAll(Trees.list(plan.expressions()));
    }
    parts.forEach(part -> checkFunctions(spark, view, part));
  }

  private static TarnException refused(CatalogName view, String cause) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT, "Cannot define the view %s: %s.".formatted(view.name(), cause));
  }
}
