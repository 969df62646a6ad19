package dev.tarn.it.maintenance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.settings.Setting;
import dev.tarn.format.settings.Settings;
import dev.tarn.it.Checkout;
import dev.tarn.spark.procedure.Procedures;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.procedure.maintenance.RewriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Makes docs/procedures.md from the declarations. Run it with -Ddocs.update=true to write it. */
class ProceduresPageTest {
  private static final String INTRODUCTION =
      """
      # Procedures

      <!-- Made from the procedures' declarations by ProceduresPageTest. -->

      Run one as `CALL lake.system.name(...)`, or as `CALL name(...)` while a Tarn catalog is the
      current one. Give arguments by position, or by name as `name => value`. Names take any letter
      case, and a value may be any constant expression, such as
      `current_timestamp() - INTERVAL 7 DAYS`. [History](history.md) and
      [Maintenance](maintenance.md) show them in use.
      """;

  @Test
  void thePageIsCurrent() throws IOException {
    Path page = Checkout.root().resolve("docs/procedures.md");
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(page, page());
    }
    assertThat(Files.readString(page))
        .as("docs/procedures.md; run this test with -Ddocs.update=true to renew it")
        .isEqualTo(page());
  }

  private static String page() {
    StringBuilder page =
        new StringBuilder(INTRODUCTION).append("\n| Topic | Procedures |\n|---|---|\n");
    for (Procedures.Topic topic : Procedures.TOPICS) {
      String links =
          topic.procedures().stream()
              .map(procedure -> "[%1$s](#%1$s)".formatted(procedure.name()))
              .collect(joining(", "));
      page.append("| %s | %s |\n".formatted(topic.heading(), links));
    }
    for (Procedures.Topic topic : Procedures.TOPICS) {
      page.append("\n## ").append(topic.heading()).append('\n');
      topic.procedures().forEach(procedure -> page.append(section(procedure)));
    }
    return page.append(rewriteOptions()).toString();
  }

  private static String section(Procedure procedure) {
    String result =
        Arrays.stream(procedure.resultType().fields())
            .map(column -> "`%s` %s".formatted(column.name(), column.dataType().simpleString()))
            .collect(joining(", "));
    return "\n### %s\n\n%s\n\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n%s%s"
        .formatted(
            procedure.name(),
            procedure.meaning().strip(),
            procedure.parameters().stream().map(ProceduresPageTest::row).collect(joining()),
            result.isEmpty() ? "" : "\nReturns " + result.replace("<", "\\<") + ".\n");
  }

  private static String row(Parameter<?> parameter) {
    return "| `%s` | `%s` | %s | %s |\n"
        .formatted(
            parameter.name(),
            parameter.type().sqlType().simpleString(),
            parameter.required() ? "required" : code(parameter.defaultValue()),
            parameter.meaning());
  }

  private static String rewriteOptions() {
    StringBuilder text =
        new StringBuilder(
            "\n## Rewrite options\n\n| Option | Default | Meaning |\n|---|---|---|\n");
    for (Setting<?> option : Settings.declaredIn(RewriteOptions.class)) {
      text.append(
          "| `%s` | %s | %s |\n"
              .formatted(option.name(), code(option.defaultText()), option.meaning()));
    }
    return text.append("\nThese are accepted and have no effect: ")
        .append(
            RewriteOptions.WITHOUT_EFFECT.stream()
                .map(ProceduresPageTest::code)
                .collect(joining(", ")))
        .append(".\n")
        .toString();
  }

  private static String code(@Nullable Object value) {
    return value == null ? "" : "`" + value + "`";
  }
}
