masculine_names: >
  Adrián Alberto Alejandro Alfonso Álvaro Andrés Ángel Antonio Carlos Daniel David Diego Eduardo Emilio Enrique Felipe Fernando Francisco
  Gabriel Gonzalo Guillermo Hugo Ignacio Jaime Javier Jesús Joaquín Jorge José Juan Julio Luis Manuel Marcos Mariano Mario Miguel Nicolás
  Óscar Pablo Pedro Rafael Ramón Raúl Ricardo Roberto Rubén Sergio Tomás Vicente Víctor John James George Robert William Peter Michael Paul
feminine_names: >
  Adriana Alba Alicia Ana Andrea Ángela Beatriz Blanca Carla Carmen Carolina Clara Claudia Cristina Daniela Dolores Elena Elisa Emma Eva
  Gabriela Gloria Inés Irene Isabel Josefa Juana Julia Laura Lucía Luisa Manuela Margarita María Marina Marta Mercedes Mónica Natalia Nuria
  Patricia Paula Pilar Raquel Rocío Sara Silvia Sofía Susana Teresa Verónica Yolanda Mary Elizabeth Margaret Anne Sarah Jennifer Angela
surnames: >
  Álvarez Castro Díaz Fernández García Gómez González Gutiérrez Hernández Jiménez López Martínez Moreno Muñoz Navarro Ortega Pérez Ramírez
  Rodríguez Romero Ruiz Sánchez Suárez Torres Vázquez Smith Johnson Brown Miller
masculine_nouns: >
  hombre niño chico muchacho padre papá abuelo hijo nieto hermano tío sobrino primo cuñado marido esposo novio señor rey príncipe monje
  varón caballero emperador sacerdote
feminine_nouns: >
  mujer niña chica muchacha madre mamá abuela hija nieta hermana tía sobrina prima esposa novia señora señorita dama reina princesa amiga
  vecina profesora maestra doctora enfermera directora presidenta ministra diputada alcaldesa autora escritora actriz abogada jefa
person_nouns: >
  médico profesor estudiante alumno colega jefe vecino amigo cliente paciente abogado juez policía conductor piloto autor cantante ministro
  presidente director entrenador jugador investigador ingeniero vendedor camarero empleado trabajador visitante testigo soldado persona gente
  padres niños amigos estudiantes ciudadanos trabajadores periodista político artista diputado portavoz alcalde líder empresario científico
  usuario víctima joven jóvenes mujeres hombres personas
places: Argentina Barcelona Bilbao Bogotá Chile Colombia España Europa Francia Lima Londres Madrid México París Perú Roma Sevilla Valencia
companies: Airbus Amazon Apple BBVA Boeing Google Iberdrola Iberia Inditex Microsoft Nokia Renault Repsol Siemens Sony Telefónica Toyota
