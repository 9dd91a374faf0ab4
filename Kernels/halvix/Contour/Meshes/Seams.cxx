// SPDX-License-Identifier: BSD-3-Clause
#include "halvix/Contour/Meshes/Steps.h"
#include "halvix/Mesh/Normals.h"
#include "halvix/Primitives/HostLists.h"

// The host's sums over the triangles at a vertex, for the few that a partition has only some of.
namespace halvix::mesh_contour
{
namespace
{

/// What one primitive adds to one of its vertices.
struct Term
{
  /// The isovalue's index, and the numbers of the edge's ends.
  std::array<Index, 3> key;

  Vector normal;
  Index id;
  Fragment* fragment;
  Local vertex;
};

Term termOf(Fragment& fragment, const MeshView& mesh, Index corner, const std::array<Index, 3>& key)
{
  const Index primitive = corner / mesh.dimension;
  const Local* const corners = fragment.corners.as<Local>();
  const Local vertex = corners[corner];
  Term term{ key, {}, fragment.globalIds.size > 0 ? fragment.globalIds.as<Index>()[vertex] : 0,
    &fragment, vertex };
  // A vertex on a cap's rim keeps the surface's normal.
  const bool isCap = primitive >= fragment.sources.size - fragment.caps;
  if (fragment.normals.size > 0 && isCap == (key[1] == key[2]))
  {
    const auto positionAt = [&](int place)
    {
      const Local at = corners[3 * primitive + place];
      return positionOn(
        mesh.positions, fragment.edges.as<Crossing>()[at], fragment.weights.as<double>()[at]);
    };
    term.normal = cross(positionAt(1) - positionAt(0), positionAt(2) - positionAt(0));
  }
  return term;
}

void sumTerms(const Collectives& ranks, std::vector<Term> terms)
{
  unstructured::mergeByKey(ranks, terms,
    [](const std::vector<Term*>& alike)
    {
      const Vector normal =
        mesh::unitOf(mesh::sumInAnyOrder(alike, [](const Term* term) { return term->normal; }));
      for (Term* const term : alike)
      {
        term->normal = normal;
        term->id = alike[0]->id;
      }
    });
  for (const Term& term : terms)
  {
    if (term.fragment->normals.size > 0 && mesh::largestOf(term.normal) > 0)
    {
      mesh::Triples{ term.fragment->normals.memory.get() }.set(term.vertex, term.normal);
    }
    if (term.fragment->globalIds.size > 0)
    {
      term.fragment->globalIds.as<Index>()[term.vertex] = term.id;
    }
  }
}

void numberVertices(Fragments& fragments, const Collectives& ranks, bool isWanted)
{
  Index own = 0;
  for (const std::vector<Fragment>& levels : fragments)
  {
    std::for_each(levels.begin(), levels.end(),
      [&](const Fragment& fragment) { own += fragment.vertexCount(); });
  }
  const std::vector<Index> counts = ranks.allGather(own);
  Index next = std::accumulate(counts.begin(), counts.begin() + ranks.rank(), Index{});
  for (std::vector<Fragment>& levels : fragments)
  {
    for (Fragment& fragment : levels)
    {
      fragment.globalIds = tabulateOnHost<Index>(
        isWanted ? fragment.vertexCount() : 0, [&](Index vertex) { return next + vertex; });
      next += fragment.vertexCount();
    }
  }
}

} // namespace

void findNormalsOfCaps(Fragment& fragment, const MeshView& mesh, Index firstVertex)
{
  const Index first = fragment.corners.size - 3 * fragment.caps;
  sumTerms({},
    collectOnHost<Term>(3 * fragment.caps,
      [&](Index at, std::vector<Term>& terms)
      {
        if (const Local vertex = fragment.corners.as<Local>()[first + at]; vertex >= firstVertex)
        {
          terms.push_back(termOf(fragment, mesh, first + at, { 0, vertex, vertex }));
        }
      }));
}

void agreeOnSeams(Fragments& fragments, const MeshSet& meshes, const SharedPoints& shared,
  const Collectives& ranks, const ContourParameters& parameters)
{
  numberVertices(fragments, ranks, parameters.globalIds);
  std::vector<std::vector<Term>> terms;
  for (std::size_t index = 0; index < meshes.size(); ++index)
  {
    const MeshView& mesh = meshes[index].view;
    const bool takesPart =
      !shared.of(index).empty() && (parameters.normals || parameters.globalIds);
    for (std::size_t level = 0; level < fragments[index].size() && takesPart; ++level)
    {
      Fragment& fragment = fragments[index][level];
      terms.push_back(collectOnHost<Term>(fragment.corners.size,
        [&](Index corner, std::vector<Term>& list)
        {
          const Crossing edge = fragment.edges.as<Crossing>()[fragment.corners.as<Local>()[corner]];
          const std::array key{ static_cast<Index>(level), shared.numberOf(index, edge.below),
            shared.numberOf(index, edge.above) };
          if (key[1] >= 0 && key[2] >= 0)
          {
            Term& term = list.emplace_back(termOf(fragment, mesh, corner, key));
            const bool isGhost = mesh.has(
              fragment.sources.as<Local>()[corner / mesh.dimension], unstructured::GhostCell);
            term.normal = isGhost ? Vector{} : term.normal;
          }
        }));
    }
  }
  if (shared.exist)
  {
    sumTerms(ranks, joined(std::move(terms)));
  }
}

} // namespace halvix::mesh_contour
