package dev.tarn.foreign.importing;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.schema.NameMapping;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of another format's table.
 *
 * @param data with its partition in the target's default spec
 * @param byName how its own format finds columns in it; null if by field id
 * @param copyPrefix what the names of its copies start with, if it has to be rewritten
 * @param mustCopy whether to rewrite it even if it could be adopted
 */
public record ForeignFile(
    ContentFile data,
    Positions deleted,
    @Nullable NameMapping byName,
    String copyPrefix,
    boolean mustCopy)
    implements Serializable {}
