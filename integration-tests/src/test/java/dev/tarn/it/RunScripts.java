package dev.tarn.it;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs chosen {@link Script}s: {@code RunScripts [--engine tarn|iceberg] FILE_OR_FOLDER...}. */
public final class RunScripts {
  private RunScripts() {}

  public static void main(String[] args) throws IOException {
    CommandLine command = CommandLine.parse(args);
    List<Path> files = new ArrayList<>();
    for (String path : command.operands()) {
      files.addAll(Script.under(Path.of(path)));
    }
    int failed = 0;
    for (Path file : files) {
      try {
        new Script(file, command.engine(), Lake.create()).run();
      } catch (AssertionError e) {
        failed++;
        System.out.println(CommandLine.describe(e));
      }
    }
    System.out.println((files.size() - failed) + " passed, " + failed + " failed");
    System.exit(failed > 0 || files.isEmpty() ? 1 : 0);
  }
}
