package dev.tarn.format.catalog.rest;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.rest.Http.Reply;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends one commit, and finds out what became of it when the reply is lost or unclear. */
final class RestCommits {
  private static final int MAX_READ_BACKS = 3;

  private final RestClient client;
  private final LoadedTables tables;
  private final List<TableCommit> commits;
  private final List<RestCommit> parts;

  private enum Outcome {
    LANDED,
    CANNOT_LAND,
    UNDECIDED
  }

  RestCommits(RestClient client, LoadedTables tables, List<TableCommit> commits) {
    this.client = client;
    this.tables = tables;
    this.commits = commits;
    this.parts = commits.stream().map(RestCommit::new).toList();
  }

  List<Table> publish() {
    Reply reply;
    try {
      reply = send();
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        throw e;
      }
      return findOut(e);
    }
    if (reply.isSuccess()) {
      return landed(reply);
    }
    if (reply.status() == 404 && reply.errorType().contains("Namespace")) {
      throw CatalogErrors.noSuchNamespace(parts.get(0).name().namespace());
    }
    // A proxy that resent the request makes it conflict with itself.
    if (reply.status() == 409 || reply.status() == 404 || isOvertaken(reply)) {
      return afterConflict();
    }
    if (reply.isUnclear()) {
      return findOut(reply.failure(ErrorCode.CATALOG_FAILURE));
    }
    throw reply.failure(ErrorCode.CATALOG_FAILURE);
  }

  /** Older servers call it a bad request if a commit to another branch took the sequence number. */
  private boolean isOvertaken(Reply reply) {
    return reply.status() == 400
        && parts.stream()
            .anyMatch(
                part ->
                    tables
                        .find(part.name())
                        .map(Table::metadata)
                        .filter(part::isOvertakenIn)
                        .isPresent());
  }

  private Reply send() {
    if (parts.size() == 1) {
      TableName name = parts.get(0).name();
      return client.post(
          client.path(name, "tables"), tables.tokenOf(name), parts.get(0)::writeFields);
    }
    return client.post(
        "transactions/commit",
        out ->
            Json.writeList(
                out,
                "table-changes",
                parts,
                (element, part) -> {
                  element.writeStartObject();
                  part.writeFields(element);
                  element.writeEndObject();
                }));
  }

  /** From here on no failure may pass for a commit that did not land. */
  private List<Table> landed(@Nullable Reply reply) {
    try {
      return reply != null && parts.size() == 1
          ? List.of(tables.committed(commits.get(0).base(), reply.json()))
          : parts.stream().map(part -> tables.load(part.name())).toList();
    } catch (TarnException e) {
      throw CatalogErrors.outcomeUnknown(commits, e);
    }
  }

  private List<Table> afterConflict() {
    Outcome outcome;
    try {
      outcome = parts.stream().anyMatch(RestCommit::leavesMark) ? readBack() : Outcome.CANNOT_LAND;
    } catch (TarnException e) {
      throw CatalogErrors.outcomeUnknown(commits, e);
    }
    if (outcome != Outcome.LANDED) {
      throw CatalogErrors.lost(commits);
    }
    return landed(null);
  }

  /** The request is never sent again: the first may still be on its way. */
  private List<Table> findOut(TarnException unclear) {
    for (int attempt = 1; attempt <= MAX_READ_BACKS; attempt++) {
      Outcome outcome = Outcome.UNDECIDED;
      try {
        outcome = readBack();
      } catch (TarnException e) {
        unclear.addSuppressed(e);
      }
      if (outcome == Outcome.LANDED) {
        return landed(null);
      }
      if (outcome == Outcome.CANNOT_LAND) {
        throw CatalogErrors.lost(commits);
      }
      RestClient.pause(attempt);
    }
    throw CatalogErrors.outcomeUnknown(commits, unclear);
  }

  private Outcome readBack() {
    List<Outcome> outcomes = new ArrayList<>();
    for (RestCommit part : parts) {
      if (part.changesTable()) {
        outcomes.add(outcomeOf(part, tables.find(part.name())));
      }
    }
    // Tables that were read at different moments can disagree.
    return outcomes.stream().distinct().count() == 1 ? outcomes.get(0) : Outcome.UNDECIDED;
  }

  private static Outcome outcomeOf(RestCommit part, Optional<Table> table) {
    TableMetadata current = table.map(Table::metadata).orElse(null);
    if (part.isVisibleIn(current)) {
      return Outcome.LANDED;
    }
    // A table that is gone may have been renamed with the commit in it.
    return current != null && part.leavesMark() && !part.isPossibleOn(current)
        ? Outcome.CANNOT_LAND
        : Outcome.UNDECIDED;
  }
}
