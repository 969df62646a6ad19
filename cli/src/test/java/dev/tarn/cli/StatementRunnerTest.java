package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.Candidate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts on the embedded Spark, as {@code bin/tarn} runs them. */
class StatementRunnerTest {
  @TempDir private static Path folder;
  private static SparkSession spark;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeAll
  static void startSpark() {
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

    assertThat(run(ResultFormat.TABLE, Script.read(job))).as(err.toString()).isTrue();
    assertThat(out.toString().replace(" ", ""))
        .containsSubsequence(
            "|afterawrongDELETE|1|",
            "|aftertherollback|4|",
            "|gold|2026-03|Bergen|1|44.00|\n|gold|2026-03|Turku|1|12.50|",
            "|gold|2026-04|Turku|1|18.00|\n|gold|2026-04|Visby|1|90.00|");
    assertThat(new TableNameCompleter(spark).candidatesFor("shop.s"))
        .extracting(Candidate::value)
        .containsExactlyInAnyOrder("shop.bronze", "shop.silver", "shop.gold");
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

    assertThat(runner.run(Script.of("job.sql", "SELECT 1"))).isFalse();
    assertThat(err.toString()).contains("could not be written");
  }

  private boolean run(ResultFormat format, String sql) {
    return run(format, Script.of("job.sql", sql));
  }

  private boolean run(ResultFormat format, Script script) {
    return new StatementRunner(spark, format, false, new PrintWriter(out), new PrintWriter(err))
        .run(script);
  }
}
