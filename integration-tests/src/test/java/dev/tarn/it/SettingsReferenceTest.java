package dev.tarn.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.settings.Settings;
import dev.tarn.format.settings.TableProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Makes docs/settings.md from the declarations. Run it with {@code -Ddocs.update=true} to rewrite
 * the page.
 */
class SettingsReferenceTest {
  private static final String INTRODUCTION =
      """
      # Settings

      Every setting that Tarn acts on. This page is made from the declarations in the code: after changing one, run
      `mvn verify -Ddocs.update=true`.
      """;

  private static final List<Class<?>> TOPICS =
      new ClassFileImporter()
              .withImportOption(location -> !location.contains("Test"))
              .importPackages("dev.tarn.format", "dev.tarn.foreign", "dev.tarn.spark")
              .stream()
              .filter(
                  type ->
                      type.getFields().stream()
                          .anyMatch(
                              field ->
                                  field.getRawType().isEquivalentTo(Setting.class)
                                      && field.getModifiers().contains(JavaModifier.PUBLIC)))
              .sorted(Comparator.comparing(JavaClass::getSimpleName))
              .<Class<?>>map(JavaClass::reflect)
              .toList();

  private enum Section {
    CATALOG("Catalog options", "Set as `spark.sql.catalog.<name>.<option>`."),
    TABLE("Table properties", "Set with `TBLPROPERTIES` or `ALTER TABLE ... SET TBLPROPERTIES`."),
    STATEMENT(
        "Read and write options",
        "Set with `.option(key, value)`, or in SQL with `WITH (key = value)` after a table's"
            + " name."),
    PROCEDURE(
        "Options of procedures",
        "Passed in the `options` map of the [procedures](procedures.md) that rewrite files."),
    SESSION("Session settings", "Set with `SET` or `--conf`.");

    private final String heading;
    private final String usage;

    Section(String heading, String usage) {
      this.heading = heading;
      this.usage = usage;
    }

    static Section of(Class<?> topic, Setting<?> setting) {
      if (setting.name().startsWith("spark.")) {
        return SESSION;
      } else if (TableProperties.TOPICS.contains(topic)) {
        return TABLE;
      } else if (topic.getPackageName().contains(".procedure")
          || topic.getSimpleName().startsWith("Rewrite")) {
        return PROCEDURE;
      }
      boolean ofCatalog =
          topic.getSimpleName().contains("Catalog")
              || topic.getPackageName().startsWith("dev.tarn.format");
      return ofCatalog ? CATALOG : STATEMENT;
    }
  }

  @Test
  void thePageIsCurrent() throws IOException {
    Path page = Checkout.root().resolve("docs/settings.md");
    String expected =
        INTRODUCTION
            + Arrays.stream(Section.values())
                .map(SettingsReferenceTest::render)
                .collect(Collectors.joining());
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(page, expected);
    }
    assertThat(Files.readString(page))
        .as("docs/settings.md; rewrite it with -Ddocs.update=true")
        .isEqualTo(expected);
  }

  @Test
  void everyTablePropertyIsCheckedWhenSet() {
    assertThat(TableProperties.TOPICS)
        .containsAll(
            TOPICS.stream().filter(topic -> topic.getSimpleName().endsWith("Properties")).toList());
  }

  @Test
  void everyDefaultIsAValidValue() {
    assertThat(
            TOPICS.stream()
                .flatMap(topic -> Settings.declaredIn(topic).stream())
                .filter(setting -> setting.defaultText() != null))
        .isNotEmpty()
        .allSatisfy(setting -> assertThat(setting.from(Map.of())).isNotNull());
  }

  private static String render(Section section) {
    StringBuilder text =
        new StringBuilder("\n## %s\n\n%s\n".formatted(section.heading, section.usage));
    Map<String, List<Setting<?>>> groups = new TreeMap<>();
    for (Class<?> topic : TOPICS) {
      // Only options mean different things to different statements; other keys sort into their
      // topics by themselves.
      String heading = section == Section.STATEMENT ? "\n### " + titleOf(topic) + "\n" : "";
      Settings.declaredIn(topic).stream()
          .filter(setting -> Section.of(topic, setting) == section)
          .forEach(
              setting -> groups.computeIfAbsent(heading, key -> new ArrayList<>()).add(setting));
    }
    groups.forEach(
        (heading, settings) -> {
          text.append(heading)
              .append("\n| Name | Default | Meaning | Values |\n|---|---|---|---|\n");
          settings.stream()
              .sorted(Comparator.comparing(Setting::name))
              .map(SettingsReferenceTest::row)
              .forEach(text::append);
        });
    return text.toString();
  }

  private static String titleOf(Class<?> topic) {
    String words = topic.getSimpleName().replaceAll("(?<=.)(?=\\p{Upper})", " ");
    return words.charAt(0) + words.substring(1).toLowerCase(Locale.ROOT);
  }

  private static String row(Setting<?> setting) {
    String name = setting.name().endsWith(".") ? setting.name() + "*" : setting.name();
    String defaultText =
        setting.defaultText() == null || setting.defaultText().isEmpty()
            ? ""
            : "`" + setting.defaultText() + "`";
    return Stream.of("`" + name + "`", defaultText, setting.meaning(), setting.accepts())
        .map(cell -> cell.replace("|", "\\|").replace('\n', ' ').strip())
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
