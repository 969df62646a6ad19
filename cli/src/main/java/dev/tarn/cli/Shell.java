package dev.tarn.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.utils.InfoCmp.Capability;

/** The interactive prompt. */
record Shell(StatementRunner runner, Terminal terminal, Path historyFile) {
  private static final String SOURCE = "the prompt";
  private static final Set<String> EXIT_WORDS = Set.of("exit", "quit", "exit;", "quit;");

  void run() {
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new StatementParser())
            .completer(new TableNameCompleter(runner.spark()))
            .history(new HistoryWithoutSecrets())
            .variable(LineReader.HISTORY_FILE, historyFile)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ... ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.INSERT_TAB, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .build();
    terminal.writer().println("End a statement with ;   Tab completes names.   Ctrl-D leaves.");
    for (String text = read(reader); !isExit(text); text = read(reader)) {
      execute(SqlText.of(SOURCE, text));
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

  private void execute(SqlText script) {
    try (Cancellation cancellation = new Cancellation(runner.spark().sparkContext(), terminal)) {
      for (SqlText.Statement statement : script.statements()) {
        long startNanos = System.nanoTime();
        Optional<String> error = runner.run(statement.sql());
        if (cancellation.isRequested()) {
          // The line holds ^C and what is left of the progress bar.
          terminal.puts(Capability.carriage_return);
          terminal.puts(Capability.clr_eol);
          terminal.flush();
        }
        if (error.isPresent()) {
          runner.report(cancellation.explain(error.get()));
          return;
        }
        terminal.writer().printf(Locale.ROOT, "%.2f s%n", (System.nanoTime() - startNanos) / 1e9);
        terminal.flush();
        if (cancellation.isRequested()) {
          runner.report("The statement finished before it could be cancelled.");
          return;
        }
      }
    }
  }

  private static boolean isExit(String text) {
    return EXIT_WORDS.contains(text.strip().toLowerCase(Locale.ROOT));
  }

  /** The history is a plain file, so it gets no line that sets a credential. */
  private static final class HistoryWithoutSecrets extends DefaultHistory {
    private static final Pattern SETS_A_SECRET =
        Pattern.compile(
            "(?is)(^|;)(\\s++|--[^\\n]*+|/\\*.*?\\*/)*+SET\\b[^=]*"
                + "(secret|password|token|credential|key)|OPTIONS\\b.*(secret|password|token)"
                // In an address, such as that of a catalog's database.
                + "|[?&;](password|pwd)=|://[^/\\s:]*:[^/\\s]*@");

    @Override
    public void add(Instant time, String line) {
      if (!SETS_A_SECRET.matcher(line).find()) {
        super.add(time, line);
      }
    }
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
          && !SqlText.of(SOURCE, line).terminated()) {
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
