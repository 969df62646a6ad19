package dev.tarn.spark.parser;

import dev.tarn.spark.NamespaceCatalog;
import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.compat.SessionCatalogs;
import dev.tarn.spark.source.SessionTransaction;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;

/**
 * BEGIN TRANSACTION, COMMIT and ROLLBACK. They name no table and call no procedure, so their words
 * are all there is to read.
 */
final class TransactionStatements {
  /** Two words, a semicolon, and one more to see that nothing follows. */
  private static final int MOST_TOKENS = 4;

  private TransactionStatements() {}

  static Optional<LogicalPlan> parse(String sql) {
    return switch (wordsOf(sql)) {
      case "BEGIN", "BEGIN TRANSACTION", "BEGIN WORK", "START TRANSACTION" ->
          command("BeginTransaction", TransactionStatements::begin);
      case "COMMIT", "COMMIT TRANSACTION", "COMMIT WORK" ->
          command("Commit", SessionTransaction::commit);
      case "ROLLBACK", "ROLLBACK TRANSACTION", "ROLLBACK WORK" ->
          command("Rollback", SessionTransaction::rollBack);
      default -> Optional.empty();
    };
  }

  private static void begin(SparkSession spark) {
    for (CatalogPlugin catalog : SessionCatalogs.loaded(spark)) {
      if (catalog instanceof NamespaceCatalog ours) {
        ours.belongTo(spark);
      }
    }
    SessionTransaction.begin(spark);
  }

  private static Optional<LogicalPlan> command(String name, Consumer<SparkSession> action) {
    return Optional.of(new JavaCommand(name, spark -> action.accept((SparkSession) spark)));
  }

  private static String wordsOf(String sql) {
    TarnSqlLexer lexer = new TarnSqlLexer(CharStreams.fromString(sql));
    lexer.removeErrorListeners();
    return Stream.generate(lexer::nextToken)
        .takeWhile(token -> token.getType() != Token.EOF)
        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
        .limit(MOST_TOKENS)
        .map(token -> token.getText().toUpperCase(Locale.ROOT))
        .collect(Collectors.joining(" "))
        .replaceFirst(" ;$", "");
  }
}
