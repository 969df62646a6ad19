package dev.tarn.spark.parser;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.HybridParameterContext;
import org.apache.spark.sql.catalyst.parser.NamedParameterContext;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.PositionalParameterContext;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Puts literals in place of {@code :name} and {@code ?}. Spark does the same for its statements,
 * but by a grammar that does not know ours.
 */
final class ParameterMarkers {
  private ParameterMarkers() {}

  static String fill(String sql, ParameterContext parameters) {
    if (parameters instanceof NamedParameterContext named) {
      return fill(sql, CollectionConverters.asJava(named.params()), List.of());
    }
    if (parameters instanceof PositionalParameterContext positional) {
      return fill(sql, Map.of(), CollectionConverters.asJava(positional.params()));
    }
    HybridParameterContext hybrid = (HybridParameterContext) parameters;
    List<Expression> values = CollectionConverters.asJava(hybrid.args());
    List<String> names = CollectionConverters.asJava(hybrid.paramNames());
    Map<String, Expression> byName = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      byName.put(names.get(i), values.get(i));
    }
    return fill(sql, byName, values);
  }

  private static String fill(
      String sql, Map<String, Expression> named, List<Expression> positional) {
    List<? extends Token> tokens = new TarnSqlLexer(CharStreams.fromString(sql)).getAllTokens();
    Iterator<Expression> nextPositional = positional.iterator();
    StringBuilder filled = new StringBuilder();
    int at = 0;
    while (at < tokens.size()) {
      Token token = tokens.get(at++);
      Expression value =
          token.getType() == TarnSqlLexer.COLON && at < tokens.size()
              ? named.get(tokens.get(at).getText())
              : null;
      if (value != null) {
        at++;
      } else if (token.getType() == TarnSqlLexer.QUESTION_MARK && nextPositional.hasNext()) {
        value = nextPositional.next();
      }
      // The spaces keep a negative number from making a comment with a minus before it.
      filled.append(value == null ? token.getText() : " " + value.sql() + " ");
    }
    return filled.toString();
  }
}
