package dev.tarn.it.stock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Checkout;
import dev.tarn.it.services.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar in a Spark that knows nothing else of Tarn, set up as the README says. */
@Tag("services")
class StockSparkTest {
  private static final Path ROOT = Checkout.root();
  private static final Path SCRIPTS = ROOT.resolve("integration-tests/src/test/python");
  private static final Path NOTEBOOKS = ROOT.resolve("notebooks");

  @TempDir private Path folder;

  @Test
  void pySparkFetchesThePackageAndRunsTheReadmeAndTheMedallionJob() throws Exception {
    Path example = folder.resolve("example.sql");
    Files.writeString(
        example, StringUtils.substringBetween(StockSpark.readme(), "```sql\n", "```"));
    List<Object> command = withTarn("spark-submit");
    int jars = command.indexOf("--jars");
    command.set(jars, "--packages");
    command.set(jars + 1, install(folder.resolve(".m2/repository")));
    command.addAll(
        List.of(SCRIPTS.resolve("run_sql.py"), example, NOTEBOOKS.resolve("medallion.sql")));

    // With these two, Spark looks in no repository but that one.
    Program pySpark =
        new Program(folder, command)
            .variable("JDK_JAVA_OPTIONS", "-Duser.home=" + folder)
            .variable("DEFAULT_ARTIFACT_REPOSITORY", folder.resolve("empty").toUri());
    assertThat(pySpark.output())
        .contains("net | 1\noar | 8\nrope | 4\n")
        .contains("after a wrong DELETE | 1\n", "after the rollback | 4\n")
        .contains("gold | 2026-04 | Visby | 1 | 90.00\n");
  }

  @Test
  void aPythonClientRunsTheMedallionJobThroughSparkConnect() throws Exception {
    try (ConnectServer server = new ConnectServer()) {
      Program client =
          new Program(
                  folder,
                  List.of(
                      "python", SCRIPTS.resolve("run_sql.py"), NOTEBOOKS.resolve("medallion.sql")))
              .variable("SPARK_REMOTE", server.url());

      assertThat(client.output())
          .contains("after the rollback | 4\n", "gold | 2026-04 | Visby | 1 | 90.00\n");
    }
  }

  @Test
  void theNotebooksRun() throws Exception {
    assertThat(run(List.of("python", SCRIPTS.resolve("run_notebooks.py"), NOTEBOOKS), ""))
        .contains("files: 2 of 12", "a chart", "Do not VACUUM");
  }

  @Test
  void theScalaShellRunsItsScript() throws Exception {
    String input = ":load " + NOTEBOOKS.resolve("first-five-minutes.scala") + "\n:quit\n";

    assertThat(run(withTarn("spark-shell"), input)).contains("In stock: [net,1] [oar,8] [rope,4]");
  }

  /** Lays the jar and its POM out as Maven does, under the coordinates that the manual gives. */
  private static String install(Path repository) throws IOException {
    String page = Files.readString(ROOT.resolve("docs/installing.md"));
    String coordinates = StringUtils.substringBetween(page, "pyspark --packages ", " ");
    String[] parts = coordinates.split(":");
    Path release = repository.resolve(Path.of(parts[0].replace('.', '/'), parts[1], parts[2]));
    Files.createDirectories(release);
    for (Path file : List.of(StockSpark.jar(), StockSpark.besideJar(".pom"))) {
      Files.copy(file, release.resolve(file.getFileName()));
    }
    return coordinates;
  }

  private List<Object> withTarn(String program) {
    return StockSpark.command(program, "local[2]", folder.resolve("lake"));
  }

  private String run(List<Object> command, String input) {
    return new Program(folder, command).input(input).output();
  }
}
