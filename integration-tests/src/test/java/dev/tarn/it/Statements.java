package dev.tarn.it;

import java.util.List;
import org.apache.spark.sql.catalyst.util.StringUtils;
import scala.jdk.javaapi.CollectionConverters;

/** Cuts SQL text into statements, as Spark's own shell does. */
final class Statements {
  private Statements() {}

  static List<String> split(String text) {
    return CollectionConverters.asJava(StringUtils.splitSemiColonWithIndex(text, true)).stream()
        .map(String::strip)
        .filter(statement -> !statement.isEmpty())
        .toList();
  }
}
