package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.DropLedger;
import dev.tarn.format.catalog.rest.Http.Reply;
import dev.tarn.format.schema.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.StreamSupport;

/** The namespaces on a REST server. */
record RestNamespaces(RestClient client) implements DropLedger.Store {

  @Override
  public List<List<String>> list(List<String> parent) {
    String filter = parent.isEmpty() ? "" : "parent=" + client.encode(parent) + "&";
    return client
        .list("namespaces?" + filter, parent, "namespaces", RestNamespaces::levels)
        .stream()
        // A server without nesting answers with its top level, whatever the parent.
        .filter(namespace -> namespace.size() > parent.size())
        .toList();
  }

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    if (namespace.isEmpty()) {
      return Optional.of(Map.of());
    }
    Reply reply = client.get(client.path(namespace));
    return reply.status() == 404
        ? Optional.empty()
        : Optional.of(Json.strings(reply.json(), "properties"));
  }

  @Override
  public void create(List<String> namespace, Map<String, String> properties) {
    namespace.forEach(Entities::checkNewName);
    Reply reply =
        client.post(
            "namespaces",
            out -> {
              Json.writeList(out, "namespace", namespace, JsonGenerator::writeString);
              Json.writeStrings(out, "properties", properties);
            });
    if (reply.status() == 409) {
      throw CatalogErrors.namespaceExists(namespace);
    }
    reply.checked();
  }

  @Override
  public void update(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    change(namespace, updates, removals);
  }

  @Override
  public boolean take(List<String> namespace, String key) {
    JsonNode result = change(namespace, Map.of(), List.of(key)).json();
    return Json.list(result, "removed", JsonNode::asText).contains(key);
  }

  @Override
  public boolean drop(List<String> namespace) {
    Reply reply = client.delete(client.path(namespace));
    if (reply.status() == 409 || reply.errorType().contains("NotEmpty")) {
      throw CatalogErrors.namespaceNotEmpty(namespace);
    }
    return reply.wasFound();
  }

  private Reply change(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    Reply reply =
        client.post(
            client.path(namespace) + "/properties",
            out -> {
              Json.writeList(out, "removals", removals, JsonGenerator::writeString);
              Json.writeStrings(out, "updates", updates);
            });
    if (reply.status() == 404) {
      throw CatalogErrors.noSuchNamespace(namespace);
    }
    return reply.checked();
  }

  private static List<String> levels(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false).map(JsonNode::asText).toList();
  }
}
