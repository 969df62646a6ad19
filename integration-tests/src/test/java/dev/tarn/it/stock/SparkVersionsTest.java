package dev.tarn.it.stock;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tarn.it.Checkout;
import dev.tarn.it.SubmittedScripts;
import dev.tarn.it.services.Jvm;
import dev.tarn.it.services.Program;
import dev.tarn.it.services.Server;
import dev.tarn.spark.compat.PlanNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The one shaded jar on each Spark that it supports, with that Spark's newest Java. {@code
 * -Dscripts=FOLDER} runs other scripts as well as the tour.
 */
@Tag("services")
class SparkVersionsTest {
  private static final Path MODULE = Checkout.root().resolve("integration-tests");
  private static final Path RESOURCES = MODULE.resolve("src/test/resources");

  /** These only mark or refuse a plan, or run where Spark does not count what rules change. */
  private static final Set<String> UNCOUNTED_RULES =
      Set.of("Remember", "RefuseHiddenTable", "StartStream", "PlanJoinKeys", "ApplyJoinKeys");

  @TempDir private Path folder;

  @ParameterizedTest(name = "Spark {0}")
  @CsvSource({"4.2.1, scripts/reading/columns.slt", "4.3.0, spark-4.3"})
  void laterSparksOnJava25(String version, String alsoRun) throws IOException {
    String output = submit("java25", jarsOf(version), withTarn(), alsoRun).output();

    assertThat(output).contains("Spark " + version + ", Java 25");
    assertThat(output.lines()).containsAll(everyRuleAndOperator());
  }

  @Test
  void sparkConnectOnJava21() throws IOException {
    List<Object> options = withTarn();
    options.addAll(
        List.of("--conf", "spark.plugins=org.apache.spark.sql.connect.SparkConnectPlugin"));
    options.addAll(ConnectServer.listeningOn(Server.freePort()));

    assertThat(submit("java21", Jvm.sparkJars(), options).output())
        .contains("Java 21, org.apache.spark.sql.connect.SparkSession");
  }

  @Test
  void anOlderSparkIsToldSo() throws IOException {
    assertThat(submit("java21", jarsOf("4.0.5"), withTarn()).run().errors())
        .contains("Tarn needs Spark 4.1, 4.2 or 4.3, but this is Spark 4.0.5.")
        .doesNotContain("NoClassDefFoundError");
  }

  @Test
  void aMissingExtensionIsNamed() {
    List<Object> options = withTarn();
    options.addAll(List.of("--conf", "spark.sql.extensions="));

    assertThat(submit("java21", Jvm.sparkJars(), options).run().errors())
        .contains("The catalog lake needs Tarn's extension. Set spark.sql.extensions=");
  }

  private List<Object> withTarn() {
    return StockSpark.command(
        "org.apache.spark.deploy.SparkSubmit", "local[2]", folder.resolve("lake"));
  }

  /** Tarn is off the JVM's class path, and comes by {@code --jars} alone. */
  private Program submit(
      String java, String sparkJars, List<Object> sparkSubmit, String... alsoRun) {
    String tests =
        SubmittedScripts.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    List<Object> command = new ArrayList<>(List.of(Server.program(java)));
    command.addAll(Jvm.options());
    command.addAll(List.of("-cp", sparkJars + File.pathSeparator + tests));
    command.addAll(sparkSubmit);
    command.addAll(List.of("--class", SubmittedScripts.class.getName(), "spark-internal"));
    command.add(RESOURCES.resolve("scripts/tour"));
    Stream.of(alsoRun).map(RESOURCES::resolve).forEach(command::add);
    if (System.getProperty("scripts") != null) {
      command.add(Checkout.root().resolve(System.getProperty("scripts")));
    }
    return new Program(folder, command);
  }

  private String jarsOf(String sparkVersion) throws IOException {
    Path list = folder.resolve("jars.txt");
    new Program(
            MODULE.resolve("src/test/spark"),
            List.of(
                "mvn", "-q", "-B", "-Dspark.version=" + sparkVersion, "-Dmdep.outputFile=" + list))
        .variable("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
        .output();
    return Files.readString(list);
  }

  /** A new rule or operator fails this test until a statement of the tour makes use of it. */
  private static List<String> everyRuleAndOperator() {
    List<String> lines =
        new ClassFileImporter()
            .importPackages("dev.tarn.spark").stream()
                .filter(
                    type -> type.isAssignableTo(PlanNode.class) || type.isAssignableTo(Rule.class))
                .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
                .filter(type -> !type.isAnonymousClass())
                .filter(type -> !UNCOUNTED_RULES.contains(type.getSimpleName()))
                .map(JavaClass::getName)
                .map(name -> "reached " + name)
                .toList();
    assertThat(lines).isNotEmpty();
    return lines;
  }
}
