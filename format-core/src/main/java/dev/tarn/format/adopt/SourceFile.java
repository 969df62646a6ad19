package dev.tarn.format.adopt;

import dev.tarn.format.manifest.FileFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file that is to join a table.
 *
 * @param partition the values that its folder stands for, as text, by column name
 */
public record SourceFile(
    String path, long sizeBytes, FileFormat format, Map<String, @Nullable String> partition) {}
