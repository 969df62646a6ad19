package dev.tarn.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The interactive prompt. */
record Shell(SparkSession spark, StatementRunner runner) {
  private static final String SOURCE = "the prompt";
  private static final Set<String> EXIT_WORDS = Set.of("exit", "quit", "exit;", "quit;");

  void run() throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new StatementParser())
              .completer(new TableNameCompleter(spark))
              .variable(
                  LineReader.HISTORY_FILE,
                  Path.of(System.getProperty("user.home"), ".tarn_history"))
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ... ")
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              .build();
      terminal.handle(Terminal.Signal.INT, signal -> spark.sparkContext().cancelAllJobs());
      terminal.writer().println("End a statement with ;   Tab completes names.   Ctrl-D leaves.");
      for (String text = read(reader); !isExit(text); text = read(reader)) {
        execute(Script.of(SOURCE, text), terminal);
      }
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("tarn> ");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return "exit";
    }
  }

  private void execute(Script script, Terminal terminal) {
    long startNanos = System.nanoTime();
    if (!script.statements().isEmpty() && runner.run(script)) {
      terminal.writer().printf(Locale.ROOT, "%.2f s%n", (System.nanoTime() - startNanos) / 1e9);
    }
  }

  private static boolean isExit(String text) {
    return EXIT_WORDS.contains(text.strip().toLowerCase(Locale.ROOT));
  }

  /** Asks for another line until the statement is whole. */
  private static final class StatementParser extends DefaultParser {
    private static final List<Character> DELIMITERS = List.of(',', '(', ')', ';');

    StatementParser() {
      setEscapeChars((char[]) null);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE
          && !isExit(line)
          && !Script.of(SOURCE, line).terminated()) {
        throw new EOFError(-1, cursor, "The statement has no semicolon yet");
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int position) {
      return super.isDelimiterChar(buffer, position)
          || DELIMITERS.contains(buffer.charAt(position));
    }
  }
}
