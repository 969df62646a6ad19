package dev.tarn.it;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs every {@link Script} under {@code src/test/resources/scripts}. */
class ScriptsTest {
  @TestFactory
  Stream<DynamicTest> scripts() throws IOException {
    Path folder = Checkout.root().resolve("integration-tests/src/test/resources/scripts");
    return Script.under(folder).stream()
        .map(
            file ->
                dynamicTest(
                    folder.relativize(file).toString(),
                    () -> new Script(file, Engine.TARN, Lake.create()).run()));
  }
}
