package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.Candidate;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Scripts and the prompt on the embedded Spark, as {@code bin/tarn} runs them. */
class StatementRunnerTest {
  @TempDir private static Path folder;
  private static SparkSession spark;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeAll
  static void startSpark() throws IOException {
    spark =
        EmbeddedSpark.start(folder.resolve("a lake").toString(), Map.of("spark.log.level", "OFF"));
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void runsTheMedallionJob() throws IOException {
    Path job = Path.of(System.getProperty("tarn.root"), "notebooks", "medallion.sql");

    assertThat(run(ResultFormat.TABLE, SqlText.read(job))).as(err.toString()).isTrue();
    assertThat(out.toString().replace(" ", ""))
        .containsSubsequence(
            "afterawrongDELETE|1\n",
            "aftertherollback|4\n",
            "gold|2026-03|Bergen|1|44.00\ngold|2026-03|Turku|1|12.50\n",
            "gold|2026-04|Turku|1|18.00\ngold|2026-04|Visby|1|90.00\n");
    assertThat(new TableNameCompleter(spark).candidatesFor("shop.s"))
        .extracting(Candidate::value)
        .containsExactlyInAnyOrder("shop.bronze", "shop.silver", "shop.gold");
  }

  @Test
  void keepsSparksOwnCatalogOutOfTheWorkingFolder() throws Exception {
    String location = spark.catalog().getDatabase("spark_catalog.default").locationUri();

    assertThat(location).doesNotContain(Path.of("").toAbsolutePath().toString());
  }

  @Test
  void loadsAUsersFileAndPrintsCsvAndJson() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), "id,a.b\r\n1,\" x,y\"\r\n2,\r\n");
    run(
        ResultFormat.CSV,
        """
        CREATE TEMPORARY VIEW raw USING csv OPTIONS (path '%s', header 'true');
        CREATE TABLE lake.default.loaded AS SELECT * FROM raw;
        SELECT *, id FROM lake.default.loaded ORDER BY 1\
        """
            .formatted(file));
    run(ResultFormat.JSON, "SELECT * FROM lake.default.loaded WHERE id = '2'");

    assertThat(out.toString().lines())
        .containsExactly("id,a.b,id", "1,\" x,y\",1", "2,,2", "{\"id\":\"2\",\"a.b\":null}");
  }

  @Test
  void stopsAtTheFirstErrorAndNamesItsLine() {
    assertThat(run(ResultFormat.CSV, "SELECT 1 AS x;\n\nSELECT * FROM absent;\nSELECT 2"))
        .isFalse();

    assertThat(out.toString().lines()).containsExactly("x", "1");
    assertThat(err.toString())
        .startsWith("Error at job.sql, line 3: [TABLE_OR_VIEW_NOT_FOUND]")
        .doesNotContain("UnresolvedRelation", "\tat ");
  }

  @Test
  void failsWhenItsOutputCannotBeWritten() {
    PrintWriter closed = new PrintWriter(out);
    closed.close();
    StatementRunner runner =
        new StatementRunner(spark, ResultFormat.TABLE, false, closed, new PrintWriter(err));

    assertThat(runner.run(SqlText.of("job.sql", "SELECT 1"))).isFalse();
    assertThat(err.toString()).contains("could not be written");
  }

  @Test
  void alignsNumbersWideLettersAndLineBreaks() {
    run(
        ResultFormat.TABLE,
        "SELECT * FROM VALUES ('港', 5, X'FF'), ('a\\nb\\u001b', 1200, NULL) AS v(port, n, raw)");

    assertThat(out.toString())
        .isEqualTo(
            """
            port  |    n | raw
            ------+------+-----
            港    |    5 | FF
            a     | 1200 | NULL
            b\\x1b |      |
            (2 rows)
            """);
  }

  @Test
  void failsAScriptThatLeavesATransactionOpen() {
    String job =
        "CREATE TABLE lake.default.open (id INT); BEGIN; INSERT INTO lake.default.open VALUES (1)";

    assertThat(run(ResultFormat.CSV, job)).isFalse();
    assertThat(err.toString()).contains("has no COMMIT");
    assertThat(spark.table("lake.default.open").count()).isZero();
  }

  @Test
  void thePromptJoinsLinesSurvivesErrorsAndKeepsNoSecret() throws IOException {
    Path history = folder.resolve("history");
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    String typed =
        """
        SELECT nothing;
        SET my.secret.key = hush;
        /* A remark. */ SET my.token = hush;
        SET my.uri = jdbc:x:lake?user=me&password=hush;
        SELECT 'x://me:hush@127.0.0.1/lake' AS address;
        SELECT 6 *
        7 AS x;
        quit
        """;
    new Shell(runner(ResultFormat.CSV), terminal(typed, screen), history).run();

    assertThat(err.toString()).startsWith("Error: [UNRESOLVED_COLUMN").hasLineCount(1);
    assertThat(out.toString()).endsWith("x\n42\n");
    assertThat(screen.toString(UTF_8)).containsPattern("\\d\\.\\d\\d s");
    assertThat(history).content().contains("7 AS x").doesNotContain("hush");
  }

  @Test
  @Timeout(60)
  void ctrlCCancelsOneStatement() throws Exception {
    String typed =
        "SELECT max(hash(id)) AS h FROM range(1000000000000000); SELECT 1;\nSELECT 2 AS x;\n";
    Terminal terminal = terminal(typed, new ByteArrayOutputStream());
    SparkListener pressOnce =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            spark.sparkContext().removeSparkListener(this);
            terminal.raise(Terminal.Signal.INT);
          }
        };
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(pressOnce);
    new Shell(runner(ResultFormat.JSON), terminal, folder.resolve("other-history")).run();

    assertThat(err.toString()).isEqualTo("Cancelled.\n");
    assertThat(out.toString()).isEqualTo("{\"x\":2}\n");
  }

  private static Terminal terminal(String typed, OutputStream screen) throws IOException {
    return new DumbTerminal(new ByteArrayInputStream(typed.getBytes(UTF_8)), screen);
  }

  private StatementRunner runner(ResultFormat format) {
    return new StatementRunner(spark, format, false, new PrintWriter(out), new PrintWriter(err));
  }

  private boolean run(ResultFormat format, String sql) {
    return run(format, SqlText.of("job.sql", sql));
  }

  private boolean run(ResultFormat format, SqlText script) {
    return runner(format).run(script);
  }
}
