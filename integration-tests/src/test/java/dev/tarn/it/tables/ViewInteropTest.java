package dev.tarn.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import org.junit.jupiter.api.Test;

class ViewInteropTest {
  private final Lake lake = Lake.create();

  @Test
  void icebergAndTarnReadAndReplaceEachOthersViews() {
    lake.run(
        "CREATE TABLE t AS SELECT 1 AS a, 2 AS b", "CREATE VIEW ours (x, y) AS SELECT b, a FROM t");
    lake.iceberg().run("CREATE VIEW theirs (z) AS SELECT x * 10 + y AS sum FROM ours");
    assertThat(lake.rows("SELECT z FROM theirs")).containsExactly("21");
    lake.run("CREATE OR REPLACE VIEW theirs AS SELECT a FROM t");
    assertThat(lake.iceberg().rows("SELECT a FROM theirs")).containsExactly("1");
  }

  @Test
  void showCreateTableGivesAStatementThatMakesTheSameView() {
    lake.run(
        "CREATE VIEW v (`a b` COMMENT 'it\\'s') COMMENT 'whole' TBLPROPERTIES ('k' = 'v') AS SELECT"
            + " round(1.25, 1)");
    String statement = lake.value("SHOW CREATE TABLE v");
    lake.run("DROP VIEW v", statement);
    assertThat(lake.value("SHOW CREATE TABLE v"))
        .isEqualTo(statement)
        .contains("it\\'s", "whole", "'k' = 'v'");
    assertThat(lake.value("SELECT `a b` FROM v")).isEqualTo("1.3");
  }

  @Test
  void aViewCannotDependOnATemporaryFunction() {
    lake.run("CREATE TEMPORARY FUNCTION twice(x INT) RETURNS INT RETURN 2 * x");
    assertThatThrownBy(
            () ->
                lake.run(
                    "CREATE VIEW v AS WITH c AS (SELECT 1 + (SELECT twice(1)) AS n) SELECT * FROM"
                        + " c"))
        .hasMessageContaining("temporary function twice");
  }
}
