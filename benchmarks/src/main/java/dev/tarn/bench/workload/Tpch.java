package dev.tarn.bench.workload;

import static java.util.Map.entry;

import dev.tarn.bench.data.TpchData;
import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** TPC-H's 22 queries, as its generator's jar spells them. */
final class Tpch {
  /** What runs use, in turn, instead of a literal. Each query has at least one of these. */
  private static final Map<String, List<String>> ALTERNATIVES =
      Map.ofEntries(
          entry("'90'", List.of("'90'", "'75'", "'105'", "'60'", "'120'")),
          entry("%BRASS", List.of("%BRASS", "%TIN", "%STEEL", "%COPPER", "%NICKEL")),
          entry(
              "BUILDING", List.of("BUILDING", "MACHINERY", "FURNITURE", "HOUSEHOLD", "AUTOMOBILE")),
          days("1993-07-01"),
          days("1993-10-01"),
          days("1994-01-01"),
          days("1995-09-01"),
          days("1996-01-01"),
          entry("GERMANY", List.of("GERMANY", "JAPAN", "KENYA", "PERU", "INDIA")),
          entry("ECONOMY", List.of("ECONOMY", "STANDARD", "SMALL", "LARGE", "PROMO")),
          entry("%green%", List.of("%green%", "%ivory%", "%azure%", "%peach%", "%khaki%")),
          entry("%special%", List.of("%special%", "%pending%", "%unusual%", "%express%")),
          entry("Brand#45", List.of("Brand#45", "Brand#14", "Brand#21", "Brand#33", "Brand#52")),
          entry("Brand#23", List.of("Brand#23", "Brand#15", "Brand#31", "Brand#42", "Brand#54")),
          entry("> 300", List.of("> 300", "> 303", "> 306", "> 309", "> 312")),
          entry("SAUDI ARABIA", List.of("SAUDI ARABIA", "CHINA", "EGYPT", "ROMANIA", "VIETNAM")),
          entry("'13'", List.of("'13'", "'11'", "'20'", "'25'", "'33'")));

  private static final Pattern VIEW =
      Pattern.compile("CREATE OR REPLACE VIEW (\\w+) AS(.*?);", Pattern.DOTALL);

  private Tpch() {}

  static void run(Trial trial) {
    List<Warehouse> homes =
        TpchData.tableNames().stream().map(name -> trial.tables().tpch(name).warehouse()).toList();
    trial.spark().sql("USE " + homes.get(0).catalog() + "." + homes.get(0).namespace());
    List<Integer> numbers =
        trial.options().queries.isEmpty()
            ? IntStream.rangeClosed(1, 22).boxed().toList()
            : trial.options().queries;
    trial.meter().repeat(run -> numbers.forEach(number -> query(trial, run, number)));
    trial.spark().sql("USE spark_catalog.default");
  }

  private static void query(Trial trial, Run run, int number) {
    String sql = withLiterals(text(number), trial.options().seed + run.number());
    run.timeQuery("q" + number, () -> trial.spark().sql(sql));
  }

  private static String withLiterals(String sql, long turn) {
    String result = sql;
    for (Map.Entry<String, List<String>> literal : ALTERNATIVES.entrySet()) {
      List<String> choices = literal.getValue();
      result = result.replace(literal.getKey(), choices.get(Math.floorMod(turn, choices.size())));
    }
    return result;
  }

  /** The same day, and then four days soon after it. */
  private static Map.Entry<String, List<String>> days(String firstOfMonth) {
    String month = firstOfMonth.substring(0, "yyyy-mm-".length());
    return entry(
        firstOfMonth,
        List.of(firstOfMonth, month + "07", month + "13", month + "19", month + "25"));
  }

  private static String text(int number) {
    try {
      String sql =
          IOUtils.resourceToString(
              "/io/trino/tpch/queries/q" + number + ".sql", StandardCharsets.UTF_8);
      return VIEW.matcher(sql)
          .replaceAll("WITH $1 AS ($2)")
          .replaceAll("decimal '([0-9.]+)'", "$1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
