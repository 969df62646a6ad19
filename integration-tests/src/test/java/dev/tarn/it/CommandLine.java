package dev.tarn.it;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** What {@link RunSql} and {@link RunScripts} share: their arguments and how they show failures. */
record CommandLine(Engine engine, List<String> operands) {
  private static final int TOP_FRAMES = 4;
  private static final int OWN_FRAMES = 8;
  private static final int MESSAGE_LENGTH = 1500;

  static CommandLine parse(String[] args) {
    List<String> all = List.of(args);
    return all.size() > 1 && all.get(0).equals("--engine")
        ? new CommandLine(Engine.named(all.get(1)), all.subList(2, all.size()))
        : new CommandLine(Engine.TARN, all);
  }

  /** The failure, then where its root cause was thrown and how Tarn's code got there. */
  static String describe(AssertionError failure) {
    String message = String.valueOf(failure.getMessage()).split("\n\tat ", 2)[0];
    StringBuilder text = new StringBuilder(StringUtils.abbreviate(message, MESSAGE_LENGTH));
    if (failure.getCause() != null) {
      Throwable root = ExceptionUtils.getRootCause(failure);
      if (!root.equals(failure.getCause())) {
        text.append("\n  caused by ").append(root);
      }
      StackTraceElement[] frames = root.getStackTrace();
      Arrays.stream(frames).limit(TOP_FRAMES).forEach(frame -> text.append("\n    at " + frame));
      Arrays.stream(frames)
          .skip(TOP_FRAMES)
          .filter(frame -> frame.getClassName().matches("dev\\.tarn\\.(?!it\\.).*"))
          .limit(OWN_FRAMES)
          .forEach(frame -> text.append("\n    at " + frame));
    }
    return text.toString();
  }
}
