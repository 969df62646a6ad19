package dev.tarn.it.catalog;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Lake;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.Postgres;
import dev.tarn.it.services.Services;
import dev.tarn.it.services.TcpProxy;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each request to an object store costs a round trip, so their number is part of the design. */
@Services
class S3RequestsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM t WHERE id = 5      | {GET=1}
          SELECT sum(id), max(note) FROM t  | {GET=4}
          SELECT count(*) FROM t            | {}
          INSERT INTO t VALUES (-1, 'new')  | {PUT=4}
          MERGE INTO t USING (SELECT 5L id, 'x' note) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * | {GET=1, PUT=6}
          """)
  void onATableOfFourFiles(String statement, String requests, Minio minio, Postgres postgres)
      throws IOException {
    try (TcpProxy s3 = new TcpProxy(minio.port())) {
      Lake lake = Lake.create(Fixtures.merged(minio.options(s3.port()), postgres.newCatalog()));
      lake.run(
          "CREATE TABLE t PARTITIONED BY (truncate(1000, id)) AS SELECT id, md5(string(id)) AS note"
              + " FROM range(4000)",
          "SELECT * FROM t WHERE id = 6");
      s3.takeRequests();

      lake.run(statement);

      List<String> made = s3.takeRequests();
      assertThat(
              made.stream()
                  .collect(groupingBy(line -> line.split(" ")[0], TreeMap::new, counting()))
                  .toString())
          .as(made.toString())
          .isEqualTo(requests);
    }
  }
}
