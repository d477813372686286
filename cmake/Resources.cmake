# The driver finds its data at ../share/fpmatrix. The build tree links there to the sources, so an
# edited kernel or axis needs no rebuild.
set(share "${PROJECT_BINARY_DIR}/share/fpmatrix")
file(MAKE_DIRECTORY "${share}")
foreach(folder variants kernels host_ref schemas scripts .venv .conda)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${share}/${folder}" SYMBOLIC)
endforeach()

install(DIRECTORY variants kernels schemas DESTINATION share/fpmatrix)
install(DIRECTORY host_ref/include DESTINATION share/fpmatrix/host_ref)
install(DIRECTORY scripts/fpmatrix_report DESTINATION share/fpmatrix/scripts
  PATTERN __pycache__ EXCLUDE)
