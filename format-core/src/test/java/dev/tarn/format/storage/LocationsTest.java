package dev.tarn.format.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /a/b                  | /a/b
          file:/a/b             | /a/b
          FILE:///a//b/         | /a/b
          file://localhost/a/b  | /a/b
          /a/./c/../b           | /a/b
          /a/b/..               | /a
          file:///              | /
          ./a/b                 | a/b
          /a/t=1:2/x%20y        | /a/t=1:2/x%20y
          s3a://Bucket/a/       | s3://bucket/a
          s3n://bucket          | s3://bucket
          hdfs://host:8020/a//b | hdfs://host:8020/a/b
          """)
  void givesEachFileOneSpelling(String spelled, String normalized) {
    assertThat(Locations.normalize(spelled)).isEqualTo(normalized);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /lake/t     | file:/lake/t/data/x | true
          s3://b/t/   | s3a://b/t/x         | true
          s3://b      | s3://b/x            | true
          /           | /x                  | true
          /lake/t     | /lake/t             | false
          /lake/t     | /lake/t2/x          | false
          /lake/t     | /lake/t/../u/x      | false
          s3://b/t    | s3://other/t/x      | false
          /t          | s3://b/t/x          | false
          """)
  void knowsWhatIsInsideAFolder(String folder, String file, boolean inside) {
    assertThat(Locations.isInside(folder, file)).isEqualTo(inside);
  }

  @ParameterizedTest
  @CsvSource({"/a/b/, /a, b", "/a, /, a", "s3://b/x/y, s3://b/x, y", "file:///a, file:///, a"})
  void splitsOffTheLastPart(String location, String parent, String name) {
    assertThat(Locations.parent(location)).isEqualTo(parent);
    assertThat(Locations.fileName(location)).isEqualTo(name);
  }
}
